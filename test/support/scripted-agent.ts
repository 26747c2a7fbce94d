import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeTempDirectory, writeFiles, type Files } from './repository.ts';

/** One run of the agent. Its fields take effect in this order. */
export interface Turn {
  write?: Files;
  /** A shell command, run in the workspace. */
  run?: string;
  /** Pauses the agent after its edits, until the test calls `release(name)`. */
  waitFor?: string;
  /** Written to JEFE_RESULT. */
  result?: unknown;
  /** The final answer. By default it reports that the task is done. */
  say?: string;
  exit?: number;
}

/**
 * Turns by task id, or by role for an advisory run ('oracle', 'reviewer', 'planner'). Each start takes the next turn,
 * and the last one repeats. A task with no turns writes `ID.txt`, or only answers if its role is read-only.
 */
export type Script = Record<string, Turn | Turn[]>;

const AGENT = `dir=$1
prompt=$(cat)
name=$JEFE_TASK_ID
case $JEFE_ROLE in
  oracle) name=oracle ;;
  reviewer|planner) case $prompt in *'## Context Pack'*) [ -d "$dir/turns/$JEFE_ROLE" ] && name=$JEFE_ROLE ;; *) name=$JEFE_ROLE ;; esac ;;
esac
case $name in */*|.|..|*[!A-Za-z0-9._-]*) name=other ;; esac
mkdir -p "$dir/prompts/$name"
n=1; while [ -e "$dir/prompts/$name/$n" ]; do n=$((n + 1)); done
printf '%s\\n' "$prompt" > "$dir/prompts/$name/$n"
while [ $n -gt 0 ] && [ ! -d "$dir/turns/$name/$n" ]; do n=$((n - 1)); done
turn="$dir/turns/$name/$n"
if [ $n -gt 0 ]; then . "$turn/turn.sh"; exit; fi
case $JEFE_ROLE in
  reviewer) echo 'VERDICT: okay' ;;
  oracle|planner|explorer|librarian|researcher|security-reviewer|looker) echo "Findings of $JEFE_ROLE: all is in order." ;;
  *) echo "$JEFE_TASK_ID" > "$name.txt"; echo "Done: the task's file is written." ;;
esac
`;

const quoteArgument = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

function writeTurn(
  turnDirectory: string,
  { write = {}, run, waitFor, result, say = 'Done: the task is finished.', exit = 0 }: Turn,
) {
  const entries = Object.entries(write);
  mkdirSync(turnDirectory, { recursive: true });
  const copies = entries.map(([path, content], index) => {
    if (content === null) return `rm -r -- ${quoteArgument(path)}`;
    writeFileSync(join(turnDirectory, String(index)), content);
    return `mkdir -p -- ${quoteArgument(dirname(path))} && cat "$turn/${index}" > ${quoteArgument(`./${path}`)}`;
  });
  const lines = [
    ...copies,
    run,
    waitFor &&
      `: > "$dir/waiting-${waitFor}"; while [ -d "$dir" ] && [ ! -e "$dir/go-${waitFor}" ]; do sleep 0.02; done`,
    result !== undefined && `printf %s ${quoteArgument(JSON.stringify(result))} > "$JEFE_RESULT"`,
    say && `printf '%s\\n' ${quoteArgument(say)}`,
    `exit ${exit}`,
  ];
  writeFileSync(join(turnDirectory, 'turn.sh'), `${lines.filter(Boolean).join('\n')}\n`);
}

/** A `command` agent that follows a script. It is an AgentConfig; its methods do not show in JSON. */
export function makeScriptedAgent(script: Script = {}) {
  const dir = makeTempDirectory('agent');
  writeFiles(dir, { 'agent.sh': AGENT });
  for (const [name, turns] of Object.entries(script)) {
    [turns].flat().forEach((turn, index) => writeTurn(join(dir, 'turns', name, String(index + 1)), turn));
  }
  return {
    type: 'command' as const,
    command: ['sh', join(dir, 'agent.sh'), dir],
    /** The prompts that the task or role has been given so far. */
    getPrompts(name: string) {
      const prompts: string[] = [];
      const next = () => join(dir, 'prompts', name, String(prompts.length + 1));
      while (existsSync(next())) prompts.push(readFileSync(next(), 'utf8'));
      return prompts;
    },
    isWaitingFor: (name: string) => existsSync(join(dir, `waiting-${name}`)),
    release: (name: string) => writeFileSync(join(dir, `go-${name}`), ''),
  };
}
