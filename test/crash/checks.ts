import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JournalEvent } from '#shared/domain/events.ts';
import type { TaskStatus } from '#shared/domain/task-status.ts';
import { runGit } from '#test/support/repository.ts';
import { parseEvents, readJournalLines, listProcesses } from './kill.ts';
import { REJECTED_TASK_ID, MERGED_TASK_IDS, readWitnessLog, type Project } from './project.ts';

const listTransitions = (events: JournalEvent[], id: string): TaskStatus[] =>
  events.flatMap((event) => ('to' in event && event.key === `crash/${id}` ? event.to : []));

const splitLines = (text: string) => text.split('\n').filter(Boolean);

/** Whatever was printed, started or merged before the kill had been journalled first. */
export function checkAcknowledged(project: Project, printed: string) {
  const events = parseEvents(readJournalLines(project));
  for (const [line, id, status] of printed.matchAll(/^(\w+): (in_progress|verifying|verified|approved|merged): /gm)) {
    assert(
      listTransitions(events, id!).includes(status as TaskStatus),
      `"${line}" was printed and is not in the journal`,
    );
  }
  for (const [, id, attempt] of readWitnessLog(project).filter(([word]) => word === 'agent')) {
    const attempts = listTransitions(events, id!).filter((status) => status === 'in_progress').length;
    assert(attempts >= Number(attempt), `attempt ${attempt} of ${id} ran and is not in the journal`);
  }
  const tips = events.flatMap((event) => (event.type === 'merge.started' ? event.merge.to : []));
  assert(
    [project.start, ...tips].includes(runGit(project.root, 'rev-parse', 'main')),
    'the target moved without a merge.started event',
  );
}

/** `survived` is the journal as a kill left it. */
export function checkNothingRedone(project: Project, survived: string[]) {
  const lines = readJournalLines(project);
  assert.deepEqual(lines.slice(0, survived.length), survived, 'the journal lost or changed an event');
  for (const id of MERGED_TASK_IDS) {
    const [before, all] = [listTransitions(parseEvents(survived), id), listTransitions(parseEvents(lines), id)];
    if (!before.includes('verified')) continue;
    assert(!all.slice(before.length).includes('in_progress'), `${id} was verified and ran again`);
  }
}

/** Each task is one commit, and its file contains what every one of its agents wrote, the interrupted ones too. */
export function checkMerged(project: Project, hasRejectedTask: boolean) {
  const { root, start } = project;
  const events = parseEvents(readJournalLines(project));
  const commits = splitLines(runGit(root, 'rev-list', '--reverse', `${start}..main`));
  const changes = commits.map((commit) =>
    splitLines(runGit(root, 'diff-tree', '-r', '--name-only', `${commit}^`, commit)),
  );
  const expected = MERGED_TASK_IDS.map((id) => [
    `src/${id}.done`,
    `src/${id}.txt`,
    ...(id === 'edit' ? ['src/old.md'] : []),
  ]);
  assert.deepEqual(changes.toSorted(), expected, 'the target does not have one commit for each task');
  for (const id of MERGED_TASK_IDS) {
    const merges = events.filter((event) => 'to' in event && event.to === 'merged' && event.key === `crash/${id}`);
    const recorded = merges.map(
      (event) => 'change' in event && 'key' in event && Reflect.get(event.change!, 'mergedCommit'),
    );
    assert.deepEqual(recorded, [commits[changes.findIndex(([path]) => path === `src/${id}.done`)]], `${id}'s merge`);
    const merged = splitLines(runGit(root, 'show', `main:src/${id}.txt`));
    const written = readWitnessLog(project).flatMap(([word, task, line]) =>
      word === 'wrote' && task === id ? line! : [],
    );
    assert.deepEqual(
      merged.filter((line) => written.includes(line)),
      written,
      `work on ${id} was lost or repeated`,
    );
    assert.equal(readFileSync(join(root, `src/${id}.done`), 'utf8'), 'done\n');
  }
  if (hasRejectedTask) assert.equal(listTransitions(events, REJECTED_TASK_ID).at(-1), 'rejected');
}

export const listLocks = ({ root }: Project) =>
  readdirSync(join(root, '.git'), { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.lock'));

export function checkNothingLeft(project: Project) {
  assert.deepEqual(listProcesses(project), [], 'processes were left running');
  assert.deepEqual(listLocks(project), [], 'locks were left');
  runGit(project.root, 'fsck', '--no-dangling');
}
