import { delimiter } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { shellEnv } from 'shell-env';

const PROFILE_TIMEOUT_MS = 10_000;

/** Variables that are specific to the temporary login shell, or that shell-env sets. */
const SHELL_LOCAL_VARIABLES = /^(_|PWD|OLDPWD|SHLVL|DISABLE_AUTO_UPDATE|ZSH_TMUX_AUTOSTART(ED)?)$/;

/** Merges `login` into `own`. The login PATH comes first; for other variables, `own` takes precedence. */
function mergeLoginEnvironment(own: NodeJS.ProcessEnv, login: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const exported = Object.entries(login).filter(([name]) => /^\w+$/.test(name) && !SHELL_LOCAL_VARIABLES.test(name));
  const directories = [login.PATH, own.PATH].flatMap((path) => path?.split(delimiter) ?? []).filter(Boolean);
  return { ...Object.fromEntries(exported), ...own, PATH: [...new Set(directories)].join(delimiter) };
}

/**
 * Loads the login shell's environment. An app started from the desktop lacks the PATH to the user's agents and tools.
 */
export async function loadLoginEnvironment(shell?: string): Promise<void> {
  const login = await Promise.race([shellEnv(shell), setTimeout(PROFILE_TIMEOUT_MS, null, { ref: false })]);
  if (login) Object.assign(process.env, mergeLoginEnvironment(process.env, login));
  else console.error(`The login shell timed out after ${PROFILE_TIMEOUT_MS} ms, so its PATH is not used.`);
}
