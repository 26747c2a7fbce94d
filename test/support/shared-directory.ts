import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { SettingsFile } from '#shared/contracts/settings.ts';
import './environment.ts';

/** It contains no repository and no Jefe home, so those stay read-only to a sandboxed command. */
const SHARED_ROOT = join(process.env.JEFE_TEST_SANDBOX!, 'shared');
mkdirSync(SHARED_ROOT);

/** Creates a directory that both the test and sandboxed commands can write, given `allowSharedWrites`. */
export const createSharedDirectory = () => mkdtempSync(join(SHARED_ROOT, 'directory-'));

/** Returns `settings` with the shared directories added to `sandbox.allowWrite`. */
export function allowSharedWrites(settings: SettingsFile) {
  const allowWrite = [SHARED_ROOT, ...(settings.sandbox?.allowWrite ?? [])];
  return { ...settings, sandbox: { ...settings.sandbox, allowWrite } };
}
