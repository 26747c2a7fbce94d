import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { runGit, makeTempDirectory } from '#test/support/repository.ts';

export interface Workload {
  files: number;
  tasks: number;
  testSeconds: number;
  gates: number;
  /** Agents take between nothing and this long. */
  spreadSeconds?: number;
}

export const AGENTS = 4;

const getSourcePath = (index: number) => `src/m${index % 50}/p${Math.floor(index / 50) % 20}/file${index}.js`;

function makeProject(files: number) {
  const root = makeTempDirectory('project');
  runGit(root, 'init', '-q', '-b', 'main');
  const entries = Array.from({ length: files }, (_, index) => {
    const text = `export const value${index} = ${index};\n`.repeat(1 + (index % 40));
    return `M 644 inline ${getSourcePath(index)}\ndata ${text.length}\n${text}\n`;
  });
  const input = `commit refs/heads/main\ncommitter Test <test@example.invalid> 0 +0000\ndata 5\nStart\n${entries.join('')}`;
  execFileSync('git', ['fast-import', '--quiet'], { cwd: root, input });
  runGit(root, 'reset', '-q', '--hard');
  appendFileSync(join(root, '.git', 'info', 'exclude'), '/jefe.json\n');
  return root;
}

/** A repository, and an agent that edits the one file that its task's id numbers. Both sides get the same. */
export function prepareProject({ files, tasks, testSeconds, gates, spreadSeconds = 0 }: Workload) {
  const root = makeProject(files);
  const directory = makeTempDirectory('bench');
  const finishes = join(directory, 'finishes');
  const numbers = (round: number) => Array.from({ length: tasks }, (_, index) => round * tasks + index);
  const cases = [...numbers(0), ...numbers(1)].map((number) => {
    const pause = spreadSeconds ? `sleep ${((((number * 7) % 16) + 1) / 16) * spreadSeconds}; ` : '';
    return `  ${number}) ${pause}echo '// edited' >> ${getSourcePath(number)} ;;`;
  });
  const finish = spreadSeconds ? `date +%s%3N >> ${finishes}\n` : '';
  writeFileSync(join(directory, 'agent.sh'), `case $JEFE_TASK_ID in\n${cases.join('\n')}\nesac\n${finish}echo Done.\n`);
  const agent = ['sh', join(directory, 'agent.sh')];
  const test = `sleep ${testSeconds}`;
  const agents = { script: { type: 'command', command: agent } };
  const settings = { test, parallel: AGENTS, gateParallel: gates, agents, defaultAgent: 'script' };
  writeFileSync(join(root, 'jefe.json'), JSON.stringify(settings));
  return {
    root,
    agent,
    test,
    ids: numbers(0).map(String),
    planFile(round = 0) {
      const specs = numbers(round).map((number) =>
        makePlanTask(String(number), { scope: `Annotate ${getSourcePath(number)}`, files: [getSourcePath(number)] }),
      );
      const file = join(directory, `plan-${round}.json`);
      writeFileSync(file, JSON.stringify(makePlan(specs, { planId: `plan-${round}` })));
      return file;
    },
    lastFinish: () => Math.max(...readFileSync(finishes, 'utf8').trim().split('\n').map(Number)),
    /** A time counts only if the work really merged. */
    requireMerged(count: number) {
      const edited = runGit(root, 'grep', '-l', '// edited', 'main').split('\n').length;
      if (edited !== count) throw new Error(`${edited} of ${count} changes merged in ${root}.`);
    },
  };
}

export type Project = ReturnType<typeof prepareProject>;
