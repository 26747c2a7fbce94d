import { randomUUID } from 'node:crypto';
import type { TargetCheck } from '#shared/api/settings.ts';
import { commandsSchema } from '#shared/contracts/settings.ts';
import { UserError } from '#shared/util/errors.ts';
import { findCurrentBranch } from '#electron/platform/git/refs.ts';
import { maskSecrets } from '#electron/platform/secrets/mask.ts';
import type { Engine } from './engine.ts';

/** Runs the trusted commands on the tip of the checkout's branch, as the gates would. */
export async function checkTarget(engine: Engine, signal?: AbortSignal): Promise<TargetCheck> {
  const commands = commandsSchema.parse((await engine.settings.requireTrust()).effective);
  const branch = await findCurrentBranch(engine.repository.root);
  if (!branch) throw new UserError('Cannot run the commands: HEAD is detached. Switch to the target branch.');
  // As a job, it is stopped when the engine closes.
  const gates = await engine.jobs.replace(`check-target ${randomUUID()}`, (jobSignal) =>
    engine.verifier.targetRuns.checkTarget(commands, branch, signal ? AbortSignal.any([jobSignal, signal]) : jobSignal),
  );
  if (!commands.setup || gates.some(({ name }) => name === 'setup')) return { branch, gates };
  // The runner reports `setup` only when it fails.
  const command = await maskSecrets(commands.setup);
  return {
    branch,
    gates: [{ name: 'setup', status: 'passed', summary: 'The command exited with 0.', command }, ...gates],
  };
}
