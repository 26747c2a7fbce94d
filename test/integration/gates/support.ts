import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Task } from '#shared/domain/task.ts';
import { createSharedDirectory } from '#test/support/shared-directory.ts';

/** The last attempt's gates that have this status. */
export const listGatesWithStatus = (status: string, task: Task | undefined) =>
  (task?.attempts.at(-1)?.gates ?? []).filter((gate) => gate.status === status).map(({ name }) => name);

export const listOutcomes = (task: Task | undefined) => task?.attempts.map(({ outcome }) => outcome);

/** A log file outside the repository, which both gate commands and the test can read and write. */
export function createSharedLog() {
  const path = join(createSharedDirectory(), 'notes');
  return {
    path,
    /** Returns a shell command that appends `text` as a line. */
    buildAppendCommand: (text: string) => `echo ${text} >> ${path}`,
    readLines: () => (existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : []),
    /** A command that waits until `create` is called. */
    waitCommand: `while [ ! -e ${path} ]; do sleep 0.02; done`,
    create: () => writeFileSync(path, ''),
  };
}
