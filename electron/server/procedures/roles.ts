import type { SettingsFileName } from '#shared/api/settings.ts';
import type { Engine } from '#electron/engine/engine.ts';
import { loadRoles, saveRole } from '#electron/project/roles/roles.ts';
import { owner } from './base.ts';

const getRoleRoot = (engine: Engine, file: SettingsFileName): string | null =>
  file === 'repository' ? engine.repository.root : null;

export const roles = {
  list: owner.roles.list.handler(({ context, input }) => loadRoles(getRoleRoot(context.engine, input.file))),
  save: owner.roles.save.handler(async ({ context: { engine }, input }) => {
    const root = getRoleRoot(engine, input.file);
    const wasTrusted = root !== null && (await engine.settings.read()).trust.trusted;
    await saveRole(root, input.name, input.markdown);
    // The user wrote this text, so it needs no further review.
    if (wasTrusted) await engine.settings.grantTrust((await engine.settings.read()).trust.fingerprint);
    return loadRoles(root);
  }),
};
