import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { JournalEvent } from '#shared/domain/events.ts';
import { getJournalPath } from '#electron/registry/store-files.ts';
import { cliPath } from '#test/support/cli.ts';
import { readWitnessLog, type Project } from './project.ts';

/** A kill point: `delayMs` after the run's `count`th step of one kind. Steps keep their order on a busy machine; times do not. */
export interface Kill {
  /** A line of the journal, the start of a merge, or a word in the witness file. */
  after: 'line' | 'merge' | 'wrote' | 'gate' | 'checkout';
  count: number;
  delayMs: number;
  /** Git, the agents and the gates die too, as in a reboot. Otherwise they live on as orphans. */
  everything: boolean;
  /** A kill never splits one small write, though a power cut can, so the round adds the half line itself. */
  tear: boolean;
}

/** The journal's whole lines, read without Jefe's help. */
export function readJournalLines({ storeDir }: Project) {
  return existsSync(getJournalPath(storeDir))
    ? readFileSync(getJournalPath(storeDir), 'utf8').split('\n').slice(0, -1)
    : [];
}

export const parseEvents = (lines: string[]): JournalEvent[] => lines.slice(1).flatMap((line) => JSON.parse(line));

/** The running processes that this round started. */
export function listProcesses({ directory }: Project) {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], { encoding: 'utf8', maxBuffer: 2 ** 26 });
  return table.split('\n').filter((line) => line.includes(`${directory}/`));
}

function killIfRunning(pid: number) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It ended by itself.
  }
}

/** Most of git died with the owner's process group. The git that merges has its own, and goes first, as it is brief. */
function killRemainingProcesses(project: Project) {
  const merge = readWitnessLog(project).findLast(([word]) => word === 'checkout');
  if (merge && existsSync(join(project.root, '.git', 'index.lock'))) killIfRunning(-Number(merge[1]));
  for (const line of listProcesses(project)) killIfRunning(parseInt(line));
}

function countSteps(project: Project, kind: Kill['after']) {
  if (kind === 'line') return readJournalLines(project).length;
  if (kind === 'merge')
    return readJournalLines(project).filter((line) => line.includes('"type":"merge.started"')).length;
  return readWitnessLog(project).filter(([word]) => word === kind).length;
}

/** Runs the plan and kills its owner. Returns what it had printed; null if it exited before the kill point. */
export async function runAndKill(project: Project, { after, count, delayMs, everything, tear }: Kill) {
  const due = countSteps(project, after) + count;
  const pauseFile = `${project.witness}.pause-${after}`;
  if (delayMs === 0) writeFileSync(pauseFile, `${due}`);
  const options = { cwd: project.root, env: project.env, all: true, reject: false, detached: true, input: '' } as const;
  const owner = execa(process.execPath, [cliPath, 'run', project.planFile, '--approve'], options);
  const isRunning = () => owner.exitCode === null && owner.signalCode === null;
  while (isRunning() && countSteps(project, after) < due) await sleep(2);
  await sleep(delayMs);
  if (isRunning()) killIfRunning(everything ? -owner.pid! : owner.pid!);
  if (everything) killRemainingProcesses(project);
  rmSync(pauseFile, { force: true });
  const { signal, all } = await owner;
  if (signal !== 'SIGKILL') return null;
  const last = readJournalLines(project).slice(1).at(-1);
  if (tear && last) appendFileSync(getJournalPath(project.storeDir), last.slice(0, last.length / 2));
  return all;
}
