import type { Commands } from '#shared/contracts/settings.ts';
import { maskSecrets } from '#electron/platform/secrets/mask.ts';

/** The steps that are on, each with its command. */
export function listNamedCommands({ setup, build, test, testQuick, checks }: Commands): [string, string][] {
  return [...Object.entries({ setup, build, test, testQuick }), ...Object.entries(checks)].filter(([, line]) => line);
}

export function describeCommands(commands: Commands): Promise<string> {
  const steps = listNamedCommands(commands).map(([name, command]) => `${name} runs "${command}"`);
  return maskSecrets(steps.join(', ') || 'it has no commands');
}
