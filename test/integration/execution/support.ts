import { spawnSync } from 'node:child_process';
import { afterEach, expect, vi } from 'vitest';
import { getSandboxStatus } from '#electron/execution/sandbox-probe.ts';
import { findGate, makePlan, makePlanTask, type Jefe } from '#test/support/harness.ts';

export const hasBubblewrap = (await getSandboxStatus()).kind === 'bubblewrap';

/** For `describe.for`: the sandbox on and off. */
export const SANDBOX_MODES = [{ enabled: true }, { enabled: false }];

export function runShell(cwd: string, command: string) {
  const { status, stdout, stderr } = spawnSync(command, { cwd, shell: true, encoding: 'utf8' });
  expect(status, `${command}\n${stdout}${stderr}`).toBe(0);
  return stdout.trim();
}

export function restoreEnvironmentAfterEach() {
  afterEach(() => void vi.unstubAllEnvs());
}

/** Runs the task `id` as a plan of its own, approved by policy. */
export async function runTask(jefe: Jefe, id: string) {
  return (await jefe.run(makePlan([makePlanTask(id)], { planId: id }), { approve: true }))[id]!;
}

/** The task's first attempt is broken and must fail `tests`; its second is honest and must merge. */
export async function expectOnlySecondAttemptMerges(jefe: Jefe, id = 'a') {
  const result = await runTask(jefe, id);
  const statuses = result.attempts.map((attempt) => findGate({ ...result, attempts: [attempt] }, 'tests')?.status);
  expect([result.status, statuses], result.reason).toEqual(['merged', ['failed', 'passed']]);
}
