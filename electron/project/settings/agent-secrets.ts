import type { SettingsView } from '#shared/api/settings.ts';
import type { Settings, SettingsFile } from '#shared/contracts/settings.ts';
import { UserError } from '#shared/util/errors.ts';
import { isSecretName } from '#electron/platform/secrets/variable-values.ts';
import { maskCommand, maskSecrets } from '#electron/platform/secrets/mask.ts';
import { MASK } from '#shared/util/mask.ts';

type Change = (value: string, variable: string, agent: string) => Promise<string>;

async function mapAgentVariables<Values extends SettingsFile>(values: Values, change: Change): Promise<Values> {
  const copy = structuredClone(values);
  for (const [agent, { env = {} }] of Object.entries(copy.agents ?? {})) {
    for (const [variable, value] of Object.entries(env)) env[variable] = await change(value, variable, agent);
  }
  return copy;
}

async function maskValue(value: string, variable: string): Promise<string> {
  return value !== '' && isSecretName(variable) ? MASK : maskSecrets(value);
}

/** The effective commands are only displayed. Those of a file are edited as typed. */
function maskCommands(settings: Settings): Settings {
  const { setup, build, test, testQuick, checks } = settings;
  const maskEach = (commands: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(commands).map(([name, command]) => [name, maskCommand(command)]));
  return { ...settings, ...maskEach({ setup, build, test, testQuick }), checks: maskEach(checks) };
}

/** The view as it may leave the owner's process. */
export async function maskAgentSecrets(view: SettingsView): Promise<SettingsView> {
  return {
    ...view,
    effective: await mapAgentVariables(maskCommands(view.effective), maskValue),
    user: await mapAgentVariables(view.user, maskValue),
    repository: await mapAgentVariables(view.repository, maskValue),
  };
}

/** Only from the same file, so that a key in the user's settings never moves into the repository. */
export function restoreAgentSecrets(values: SettingsFile, stored: SettingsFile): Promise<SettingsFile> {
  return mapAgentVariables(values, async (value, variable, agent) => {
    if (!value.includes(MASK)) return value;
    const storedValue = stored.agents?.[agent]?.env?.[variable];
    if (storedValue !== undefined && (await maskValue(storedValue, variable)) === value) return storedValue;
    throw new UserError(
      `agents.${agent}.env.${variable} is masked, and this file does not contain it. Enter its value.`,
      { code: 'masked_value' },
    );
  });
}
