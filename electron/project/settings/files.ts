import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { settingsFileSchema, type SettingsFile } from '#shared/contracts/settings.ts';
import { checkShape } from '#shared/contracts/shape.ts';
import { formatViolation, type Violation } from '#shared/contracts/violations.ts';
import { UserError } from '#shared/util/errors.ts';
import { getConfigDirectory } from '#electron/platform/fs/locations.ts';
import { findSafePath } from '#electron/platform/fs/subpaths.ts';
import { readJsonFile } from '#electron/platform/text/json.ts';
import { REPOSITORY_FILE } from '../files/settings-file.ts';

export function getUserSettingsPath(): string {
  return join(getConfigDirectory(), 'settings.json');
}

/** A cloned repository must not make Jefe read or write another file through a link. */
export async function getRepositorySettingsPath(root: string): Promise<string> {
  return (await findSafePath([root], REPOSITORY_FILE)) ?? join(root, REPOSITORY_FILE);
}

export interface Layer {
  values: SettingsFile;
  warnings: Violation[];
}

export function checkSettings(input: unknown, path: string): Layer {
  const { value, violations, warnings } = checkShape(settingsFileSchema, input);
  if (!value)
    throw new UserError(violations.map((violation) => `${path}: ${formatViolation(violation)}`).join('\n'), {
      code: 'invalid_settings',
    });
  return { values: value, warnings: warnings.map((each) => ({ ...each, message: `${each.message} (in ${path})` })) };
}

export async function readLayer(path: string): Promise<Layer> {
  return checkSettings(existsSync(path) ? await readJsonFile(path) : {}, path);
}
