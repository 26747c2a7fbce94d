import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { SettingsFileName } from '#shared/api/settings.ts';
import type { SettingsFile } from '#shared/contracts/settings.ts';
import { parseBareJson } from '#electron/platform/text/json.ts';
import { updateJsonc } from '#electron/platform/text/jsonc-edits.ts';
import { normalizeText, readTextFile } from '#electron/platform/text/text-files.ts';
import { restoreAgentSecrets } from './agent-secrets.ts';
import { checkSettings, getRepositorySettingsPath, getUserSettingsPath } from './files.ts';
import { recordUserSettingsChange } from './trust.ts';

/** Masked variables in `values` are restored from `movedAgents`, or else from the file. */
export async function writeSettings(
  root: string,
  file: SettingsFileName,
  values: SettingsFile,
  movedAgents: SettingsFile['agents'] = {},
): Promise<void> {
  const path = file === 'user' ? getUserSettingsPath() : await getRepositorySettingsPath(root);
  const exists = existsSync(path);
  const storedText = exists ? normalizeText(await readTextFile(path)) : '{}\n';
  const stored = checkSettings(parseBareJson(storedText, path), path).values;
  const requested = await restoreAgentSecrets(checkSettings(values, path).values, {
    agents: { ...stored.agents, ...movedAgents },
  });
  let text = updateJsonc(storedText, stored, requested);
  if (text === storedText) return;

  if (exists && (await readFile(path)).includes('\r')) text = text.replaceAll('\n', '\r\n');
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  // Recorded first, so that no repository reads the new file as untrusted.
  if (file === 'user') await recordUserSettingsChange(stored, requested);
  // The user's file may contain keys.
  await writeFileAtomic(path, text, file === 'user' ? { mode: 0o600 } : {});
}
