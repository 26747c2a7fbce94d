import { expect, test } from 'vitest';
import { superviseProcess } from '#electron/platform/process/supervise.ts';
import { makeTempDirectory } from '#test/support/repository.ts';

test('when many programs write faster than Jefe reads, their output is handled a little at a time, and all of it', async () => {
  const [programs, each] = [16, 500_000];
  const cwd = makeTempDirectory();
  let [inThisTurn, mostInATurn, total] = [0, 0, 0];
  function onStdout(text: string) {
    if (inThisTurn === 0) setImmediate(() => (inThisTurn = 0));
    mostInATurn = Math.max(mostInATurn, (inThisTurn += text.length));
    total += text.length;
  }
  const launch = { command: ['head', '-c', `${each}`, '/dev/zero'], cwd, env: {}, repository: cwd };
  await Promise.all(
    Array.from({ length: programs }, () => superviseProcess({ ...launch, onStdout, onStderr() {} }).finished),
  );
  expect(total).toBe(programs * each);
  expect(mostInATurn).toBeLessThan(each);
});
