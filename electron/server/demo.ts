import { existsSync } from 'node:fs';
import { cp, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SettingsFile } from '#shared/contracts/settings.ts';
import { JEFE_IDENTITY } from '#electron/platform/git/commit.ts';
import { readGitOutput } from '#electron/platform/git/run.ts';
import { getDataDirectory, resourcesDirectory } from '#electron/platform/fs/locations.ts';
import { readLayer, getUserSettingsPath } from '#electron/project/settings/files.ts';

/**
 * The demo is written for `sh`, the one runtime that is sure to be there: the packed app has no Node.
 * On Windows `sh` comes with git, and only git knows where it is.
 */
const SHELL = process.platform === 'win32' ? ['git', 'sh'] : ['sh'];

/** Isolates the demo from the user's signing key, hooks, line endings and identity. */
const GIT_SETTINGS = {
  'user.name': JEFE_IDENTITY.GIT_AUTHOR_NAME,
  'user.email': JEFE_IDENTITY.GIT_AUTHOR_EMAIL,
  'commit.gpgSign': 'false',
  'core.hooksPath': '.git/hooks',
  'core.autocrlf': 'false',
  'alias.sh': '!sh',
};

const ROLES = ['explorer', 'developer', 'test-engineer', 'backend-engineer', 'doc-writer', 'oracle', 'reviewer'];

/** Every value is explicit, so that the user's settings cannot add a real agent, a command or a remote. */
const SETTINGS: SettingsFile = {
  setup: '',
  build: '',
  testQuick: '',
  test: `${SHELL.join(' ')} test/run.sh`,
  junit: 'reports/junit.xml',
  landing: 'direct',
  defaultAgent: 'scripted',
  agents: { scripted: { type: 'command', command: [...SHELL, 'scripted-agent/agent.sh'] } },
  roles: Object.fromEntries(ROLES.map((role) => [role, { agent: 'scripted' }])),
};

async function createDemoDirectory(number = 1): Promise<string> {
  const directory = join(getDataDirectory(), 'demos', number === 1 ? 'demo' : `demo-${number}`);
  // `mkdir` returns undefined if a concurrent call created the directory.
  const isCreated = !existsSync(directory) && (await mkdir(directory, { recursive: true, mode: 0o700 }));
  return isCreated ? directory : createDemoDirectory(number + 1);
}

/** Makes a new repository from the sample project. Earlier copies stay as they are. */
export async function createDemo(): Promise<{ root: string; planFile: string }> {
  const source = join(resourcesDirectory, 'demo');
  const root = await createDemoDirectory();
  await cp(join(source, 'project'), root, { recursive: true });
  const { values: userSettings } = await readLayer(getUserSettingsPath());
  const checks = Object.fromEntries(Object.keys(userSettings.checks ?? {}).map((name) => [name, '']));
  await writeFile(join(root, 'jefe.json'), `${JSON.stringify({ ...SETTINGS, checks }, null, 2)}\n`);
  await writeFile(join(root, '.gitignore'), 'reports/\n');
  await readGitOutput(root, ['init', '-q', '--template=', '--initial-branch=main']);
  for (const [name, value] of Object.entries(GIT_SETTINGS)) await readGitOutput(root, ['config', name, value]);
  await readGitOutput(root, ['add', '--all', '--force']);
  await readGitOutput(root, ['commit', '-q', '-m', 'Split a bill']);
  return { root, planFile: join(source, 'plan.json') };
}
