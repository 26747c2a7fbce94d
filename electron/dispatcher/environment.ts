import { rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Task } from '#shared/domain/task.ts';
import { formatConfig } from '#electron/platform/git/config.ts';
import { getFreePort } from '#electron/platform/process/free-port.ts';
import type { Workspace } from '#electron/workspaces/workspace.ts';

/** Outside the workspace, so that it is no part of the change. */
export const getResultFile = ({ scratchDirectory }: Workspace): string => join(scratchDirectory, 'result');

/** Writes a file that includes the user's global git config, so that `git config --global` changes only this file. */
async function writeGlobalGitConfig({ scratchDirectory }: Workspace): Promise<string> {
  const { GIT_CONFIG_GLOBAL, XDG_CONFIG_HOME, HOME = homedir() } = process.env;
  const defaultFiles = [join(XDG_CONFIG_HOME || join(HOME, '.config'), 'git', 'config'), join(HOME, '.gitconfig')];
  const files = GIT_CONFIG_GLOBAL === undefined ? defaultFiles : [GIT_CONFIG_GLOBAL].filter(Boolean);
  const path = join(scratchDirectory, 'gitconfig');
  await rm(path, { force: true });
  await writeFile(path, formatConfig(files.map((file) => ['include.path', resolve(file)])));
  return path;
}

/** The variables that Jefe adds for an agent that is about to start. */
export async function prepareAgentVariables(
  workspace: Workspace,
  { planId, id, role }: Pick<Task, 'planId' | 'id' | 'role'>,
  attempt: number,
): Promise<Record<string, string>> {
  await rm(getResultFile(workspace), { force: true, recursive: true });
  return {
    GIT_CONFIG_GLOBAL: await writeGlobalGitConfig(workspace),
    JEFE_PLAN_ID: planId.replaceAll('\0', ''),
    JEFE_TASK_ID: id.replaceAll('\0', ''),
    JEFE_ROLE: role,
    JEFE_ATTEMPT: String(attempt),
    JEFE_PORT: String(await getFreePort()),
    JEFE_RESULT: getResultFile(workspace),
  };
}
