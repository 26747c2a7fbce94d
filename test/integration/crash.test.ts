import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Kill } from '#test/crash/kill.ts';
import { runRound, type Round } from '#test/crash/round.ts';
import { runCli } from '#test/support/cli.ts';
import { makeRepository, writeFiles } from '#test/support/repository.ts';

const kill = (after: Kill['after'], more: Partial<Kill> = {}): Kill => {
  return { after, count: 1, delayMs: 0, everything: false, tear: false, ...more };
};

/** A round rejects when work was lost or redone, a process or lock was left, or the checkout changed. */
const play = (kills: Kill[], more: Partial<Round> = {}) =>
  runRound({ reviewed: false, userLocks: false, kills, ...more });

// `npm run crash` runs 200 seeded rounds.
describe.skipIf(process.platform === 'win32')('after kill -9, running the plan again finishes it', () => {
  test("from an agent's uncommitted edits, after a reboot that tore the journal", async () => {
    const crashes = await play([kill('wrote', { everything: true, tear: true })]);
    expect(crashes).toHaveLength(1);
  });

  test('with orphans terminated and no verified task run again, though the restart is killed too', async () => {
    const crashes = await play([kill('wrote', { count: 3 }), kill('line', { count: 2 })]);
    expect(crashes).toHaveLength(2);
    expect(crashes[0]!.orphans).toBeGreaterThan(0);
  });

  test('with each task merged once and the rejected one not at all, when git outlives Jefe', async () => {
    expect(await play([kill('checkout')], { reviewed: true })).toMatchObject([{ phase: 'merge' }]);
  });

  test('when git died too, holding its lock with half the files written', async () => {
    const [crash] = await play([kill('checkout', { count: 2, everything: true })]);
    expect(crash!.staleLocks).toBeGreaterThan(0);
  });

  test("once a lock of the user's, which Jefe leaves alone, has gone", async () => {
    const [crash] = await play([kill('checkout', { count: 2, everything: true })], { userLocks: true });
    expect(crash!.staleLocks).toBeGreaterThan(0);
  });
});

test("the next owner removes a temporary index and its lock, and nothing of the user's", async () => {
  const root = makeRepository();
  writeFiles(root, {
    '.git/jefe/scratch/job-killed/index': '',
    '.git/jefe/scratch/job-killed/index.lock': '',
    '.git/index.lock': '',
  });
  expect(await runCli(['gc'], { cwd: root })).toMatchObject({ code: 0 });
  expect(existsSync(join(root, '.git/jefe/scratch/job-killed'))).toBe(false);
  expect(existsSync(join(root, '.git/index.lock'))).toBe(true);
});
