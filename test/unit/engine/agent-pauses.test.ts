import { expect, onTestFinished, test } from 'vitest';
import { AgentPauses } from '#electron/dispatcher/agent-pauses.ts';
import { openRegistry } from '#electron/registry/registry.ts';
import { makeTempDirectory } from '#test/support/repository.ts';

async function openPauses(storeDirectory: string, onResume = () => {}) {
  const registry = await openRegistry(storeDirectory);
  const pauses = new AgentPauses(registry, onResume);
  const close = () => (pauses.close(), registry.close());
  onTestFinished(close);
  return { pauses, close };
}

test('a pause and its backoff survive a restart, and a response resets the backoff', async () => {
  const storeDirectory = makeTempDirectory();
  const first = await openPauses(storeDirectory);
  const until = first.pauses.pause('claude', null);
  await first.close();

  const { pauses } = await openPauses(storeDirectory);
  expect(pauses.list()).toEqual([{ agent: 'claude', until }]);
  const measureNextPause = () => (
    pauses.resume('claude'),
    Math.round((pauses.pause('claude', null) - Date.now()) / 60_000)
  );
  expect(measureNextPause()).toBe(2);
  pauses.resetBackoff('claude');
  expect(measureNextPause()).toBe(1);
});

test('a stored pause expires', async () => {
  const storeDirectory = makeTempDirectory();
  const first = await openPauses(storeDirectory);
  first.pauses.pause('claude', Date.now() + 2_500);
  await first.close();
  let resumeCount = 0;
  const { pauses } = await openPauses(storeDirectory, () => resumeCount++);
  await expect.poll(() => resumeCount > 0 && pauses.getResumeTime('claude'), { timeout: 20_000 }).toBeNull();
});
