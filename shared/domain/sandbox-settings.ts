import { DEFAULT_SETTINGS, type SandboxSettings } from '../contracts/settings.ts';

/** Returns each field of `sandbox` that differs from its default, as its name in jefe.json and its value. */
export function listChangedSandboxSettings(sandbox: SandboxSettings): [name: string, value: string][] {
  return (Object.keys(DEFAULT_SETTINGS.sandbox) as (keyof SandboxSettings)[])
    .filter((key) => JSON.stringify(sandbox[key]) !== JSON.stringify(DEFAULT_SETTINGS.sandbox[key]))
    .map((key) => [`sandbox.${key}`, [sandbox[key]].flat().join(', ')]);
}
