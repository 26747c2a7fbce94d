import { createLogEvent } from '#shared/domain/event-factories.ts';
import { listChangedSandboxSettings } from '#shared/domain/sandbox-settings.ts';
import { UserError } from '#shared/util/errors.ts';
import { maskAgentSecrets } from '#electron/project/settings/agent-secrets.ts';
import { describeCommands } from '#electron/project/settings/describe.ts';
import { owner } from './base.ts';

export const settings = {
  read: owner.settings.read.handler(async ({ context }) => maskAgentSecrets(await context.engine.settings.read())),

  write: owner.settings.write.handler(async ({ context: { engine }, input }) => {
    const { writeSettings } = await import('#electron/project/settings/write.ts');
    const { file, values, movedAgent } = input;
    // Only into the user's file, so that no key moves into the repository.
    const agents = file === 'user' && movedAgent ? (await engine.settings.read()).effective.agents : {};
    const movedAgents = Object.fromEntries(Object.entries(agents).filter(([name]) => name === movedAgent));
    await writeSettings(engine.repository.root, file, values, movedAgents);
    const view = await engine.settings.read();
    engine.loop.schedule();
    return maskAgentSecrets(view);
  }),

  trust: owner.settings.trust.handler(async ({ context: { engine }, input }) => {
    const view = await engine.settings.read();
    const { trusted, fingerprint } = view.trust;
    if (input.fingerprint !== undefined && input.fingerprint !== fingerprint) {
      throw new UserError(
        'The repository’s commands changed after they were displayed. Review them again, then trust them.',
        { code: 'trust_fingerprint_changed' },
      );
    }
    if (!trusted) {
      const sandbox = listChangedSandboxSettings(view.effective.sandbox).map(([name, value]) => `${name} is ${value}`);
      const commands = [await describeCommands(view.effective), ...sandbox].join('; ');
      engine.registry.appendEvents(createLogEvent('decision.trusted', `You trusted the repository: ${commands}.`));
      await engine.settings.grantTrust(fingerprint);
    }
    engine.loop.schedule();
    return maskAgentSecrets({ ...view, trust: { trusted: true, fingerprint } });
  }),

  doctor: owner.settings.doctor.handler(async ({ context }) => {
    const { diagnoseRepository } = await import('#electron/queries/doctor.ts');
    return diagnoseRepository(context.engine.repository.root);
  }),

  checkTarget: owner.settings.checkTarget.handler(async ({ context, signal }) => {
    const { checkTarget } = await import('#electron/engine/check-target.ts');
    return checkTarget(context.engine, signal);
  }),
};
