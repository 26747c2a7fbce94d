import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startCli } from '#test/support/cli.ts';
import { checkAcknowledged, checkMerged, checkNothingLeft, checkNothingRedone, listLocks } from './checks.ts';
import { parseEvents, readJournalLines, listProcesses, runAndKill, type Kill } from './kill.ts';
import { createProject, REJECTED_TASK_ID, snapshotUserCheckout, readUserFiles, type Project } from './project.ts';

export interface Round {
  /** The tasks were verified earlier and the user rejected one, so only approval and merge are left. */
  reviewed: boolean;
  /** A second kill interrupts the restart. */
  kills: Kill[];
  /** After the crash, a git command of the user's holds the index's lock. */
  userLocks: boolean;
}

/** The state at the time of a kill. */
export interface Crash {
  phase: string;
  kill: Kill;
  staleLocks: number;
  orphans: number;
}

const RUN_TIMEOUT_MS = 120_000;

/** For each kind of step: its share of the kills, how often a whole run takes it, and the longest delay after it. */
const KILL_POINTS: [after: Kill['after'], share: number, steps: number, delayMs: number][] = [
  ['line', 9, 52, 25],
  ['wrote', 3, 4, 150],
  ['gate', 1, 6, 60],
  ['merge', 3, 1, 200],
  ['checkout', 4, 3, 60],
];

export function createRound(seed: number): Round {
  let draws = 0;
  const randomInteger = (limit: number) =>
    createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() % limit;
  const killPoints = KILL_POINTS.flatMap((killPoint) => Array.from({ length: killPoint[1] }, () => killPoint));
  const kill = (after: Kill['after'], steps: number, delayMs: number): Kill => {
    const everything = randomInteger(2) === 0;
    return {
      after,
      count: 1 + randomInteger(steps),
      delayMs: randomInteger(delayMs),
      everything,
      tear: everything && randomInteger(3) === 0,
    };
  };
  const [after, , steps, delayMs] = killPoints[randomInteger(killPoints.length)]!;
  const isDuringMerge = after === 'merge' || after === 'checkout';
  const kills = [kill(after, steps, delayMs), ...(randomInteger(5) === 0 ? [kill('line', 2, 30)] : [])];
  return {
    reviewed: isDuringMerge && randomInteger(2) === 0,
    kills,
    userLocks: isDuringMerge && randomInteger(3) === 0,
  };
}

function getPhase(lines: string[]) {
  const events = parseEvents(lines);
  const transitions = events.flatMap((event) => ('to' in event ? [[event.key, event.to] as const] : []));
  const states = [...new Map(transitions).values()];
  if (events.findLast(({ type }) => type.startsWith('merge.'))?.type === 'merge.started') return 'merge';
  if (states.includes('merged')) return 'after the merge';
  if (states.includes('approved')) return 'merge queue';
  const latest = [...new Map(events.map((event) => [event.key, event])).values()];
  const isPreparing = latest.some(({ type, topic }) => type === 'task.changed' && topic === 'attempt');
  const busy = [states.includes('in_progress') && 'agents', states.includes('verifying') && 'gates'].filter(Boolean);
  return isPreparing || busy.length === 0 ? 'dispatch' : busy.join(' and ');
}

async function runJefe({ root, env }: Project, ...args: string[]) {
  const running = startCli(args, { cwd: root, env });
  const limit = setTimeout(() => void running.stop('SIGKILL'), RUN_TIMEOUT_MS);
  return running.ended.finally(() => clearTimeout(limit));
}

/** Jefe must wait for a lock that is not its own, and say so. */
async function restartUnderUsersLock(project: Project) {
  const lock = join(project.root, '.git', 'index.lock');
  while (listProcesses(project).some((line) => / git /.test(line))) await sleep(20);
  // Jefe tells its own lock by when it was taken, to a quarter of a second. No person is that quick.
  await sleep(300);
  // Git's own advice on a stale lock is to remove it, and the user's next command then takes a new one.
  rmSync(lock, { force: true });
  writeFileSync(lock, "the user's");
  const { stdout, stderr } = await runJefe(project, 'run', project.planFile, '--approve');
  assert(existsSync(lock) && readFileSync(lock, 'utf8') === "the user's", "the user's lock was taken from them");
  if (/approved/.test(stdout)) assert.match(stdout + stderr, /index\.lock/, 'Jefe waits without saying why');
  rmSync(lock);
}

async function killAndVerify(project: Project, { reviewed, kills, userLocks }: Round) {
  const checkout = snapshotUserCheckout(project);
  if (reviewed) {
    assert.equal((await runJefe(project, 'run', project.planFile)).code, 0);
    assert.equal((await runJefe(project, 'reject', REJECTED_TASK_ID)).code, 0);
  }
  const crashes: Crash[] = [];
  const journals: string[][] = [];
  for (const kill of kills) {
    const printed = await runAndKill(project, kill);
    if (printed === null) break;
    const lines = readJournalLines(project);
    journals.push(lines);
    crashes.push({
      phase: getPhase(lines),
      kill,
      staleLocks: kill.everything ? listLocks(project).length : 0,
      orphans: listProcesses(project).length,
    });
    checkAcknowledged(project, printed);
    assert.deepEqual(readUserFiles(project), checkout.files, "the user's files changed");
  }
  if (userLocks) await restartUnderUsersLock(project);
  const { code, stdout, stderr } = await runJefe(project, 'run', project.planFile, '--approve');
  // A rejected task is work that did not pass.
  assert.equal(code, reviewed ? 1 : 0, stdout + stderr);
  for (const survived of journals) checkNothingRedone(project, survived);
  checkMerged(project, reviewed);
  assert.deepEqual(snapshotUserCheckout(project), checkout, "the user's checkout changed");
  checkNothingLeft(project);
  return crashes;
}

/** Kills, restarts and checks. Rejects when a guarantee is violated, and then retains the round's directory. */
export async function runRound(round: Round): Promise<Crash[]> {
  const project = createProject(round.reviewed);
  try {
    const crashes = await killAndVerify(project, round);
    rmSync(project.directory, { recursive: true });
    return crashes;
  } catch (error) {
    // Without this file, the processes that agents and gates left end by themselves.
    rmSync(project.witness);
    throw Object.assign(error as Error, { directory: project.directory });
  }
}
