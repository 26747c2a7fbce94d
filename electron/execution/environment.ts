import { realpathSync } from 'node:fs';
import { delimiter } from 'node:path';
import type { SandboxSettings } from '#shared/contracts/settings.ts';
import { buildChildEnvironment, PROVIDER_KEY_VARIABLES } from '#electron/platform/process/environment.ts';
import { hashStrings } from '#electron/platform/text/hash.ts';

export type Variables = Record<string, string>;

const CREDENTIAL_WORD =
  /(?:^|_)(?:TOKEN|SECRETS?|PASS(?:WORD|WD|PHRASE)?|CREDENTIALS?|KEY|AUTH|PAT|JWT|COOKIE|DSN)(?:_|$)/i;
const CREDENTIAL_SUFFIX = /(?:TOKEN|SECRET|PASSWORD|APIKEY|ASKPASS|_PWD|WEBHOOK(?:_URL)?)$/i;
const CREDENTIAL_VALUE = /:\/\/[^\s/:@]*:[^\s/@]+@|https?:\/\/[^\s/:@]{16,}@|\bauthorization:|PRIVATE KEY-----/i;
/** `SKIP_AUTH=1` is a switch, whatever its name. */
const SWITCH_VALUE = /^(?:|0|1|true|false|yes|no|on|off)$/i;

/** Variables that identify one shell, terminal or login session, and so differ between two shells for no reason. */
const SESSION_VARIABLE = new RegExp(
  `^(?:${[
    '_|PWD|OLDPWD|SHLVL|SHELL|PS[1-4]|PROMPT.*|HIST.*|LS_?COLORS|LESS.*|MAIL|MOTD_SHOWN|GPG_TTY|TTY',
    'TERM|TERM_.*|TERMINFO.*|COLORTERM|COLORFGBG|LC_TERMINAL.*|TMUX.*|STY|WINDOW|WINDOWID|ZELLIJ.*|VTE_VERSION',
    '(?:ITERM|KITTY|WEZTERM|ALACRITTY|GHOSTTY|KONSOLE|GNOME_TERMINAL|WT|WARP|VSCODE|STARSHIP|ATUIN|P9K|_P9K)_.*',
    'SSH_.*|XDG_(?:SESSION_.*|SEAT|VTNR|ACTIVATION_TOKEN)|DBUS_.*|XAUTHORITY|DESKTOP_STARTUP_ID|GIO_LAUNCHED_.*',
    'INVOCATION_ID|JOURNAL_STREAM|MANAGERPID|SYSTEMD_EXEC_PID|SECURITYSESSIONID|XPC_.*|__CF.*|WSL_INTEROP',
    'FNM_MULTISHELL_PATH|DIRENV_.*|__MISE_.*|JEFE_.*',
  ].join('|')})$`,
);

function isCredential(name: string, value: string): boolean {
  // Git refuses to start if one of a numbered pair is missing; `getInheritedVariables` empties the value instead.
  if (name.startsWith('GIT_CONFIG_') || SWITCH_VALUE.test(value)) return false;
  const hasCredentialName = CREDENTIAL_WORD.test(name) || CREDENTIAL_SUFFIX.test(name);
  return hasCredentialName || PROVIDER_KEY_VARIABLES.includes(name) || CREDENTIAL_VALUE.test(value);
}

/** Some version managers give each shell a link of its own to the same directory. */
function resolveSearchPath(searchPath: string): string {
  const directories = searchPath.split(delimiter).map((directory) => {
    try {
      return /^\/run\/|fnm_multishells/.test(directory) ? realpathSync(directory) : directory;
    } catch {
      return directory;
    }
  });
  return [...new Set(directories)].join(delimiter);
}

function listVariables(): [name: string, value: string][] {
  return Object.entries(buildChildEnvironment()).filter((entry): entry is [string, string] => entry[1] !== undefined);
}

/** Returns the names of Jefe's variables that a project command does not get. */
export function listWithheldVariables(settings: SandboxSettings): string[] {
  return listVariables().flatMap(([name, value]) =>
    isCredential(name, value) && !settings.env.includes(name) ? [name] : [],
  );
}

/** Returns the variables that every project command starts from: Jefe's own without credentials, and `CI=true`. */
export function getInheritedVariables(settings: SandboxSettings): Variables {
  const withheldNames = new Set(listWithheldVariables(settings));
  const variables: Variables = {};
  for (const [name, value] of listVariables()) {
    if (withheldNames.has(name)) continue;
    const isGitCredential = name.startsWith('GIT_CONFIG_') && CREDENTIAL_VALUE.test(value);
    variables[name] = /^PATH$/i.test(name) ? resolveSearchPath(value) : value;
    if (isGitCredential && !settings.env.includes(name)) variables[name] = name.includes('_KEY_') ? 'jefe.omitted' : '';
  }
  return { ...variables, CI: 'true' };
}

/** Hashes the inherited variables that can change a command's result. */
export function hashVariables(settings: SandboxSettings): string {
  const entries = Object.entries(getInheritedVariables(settings)).filter(
    ([name]) => settings.env.includes(name) || !SESSION_VARIABLE.test(name),
  );
  return hashStrings(...entries.map(([name, value]) => `${name}=${value}`).sort());
}
