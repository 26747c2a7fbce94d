import { settingsFileSchema, type SandboxSettings, type SettingsFile } from '#shared/contracts/settings.ts';
import { mergeFields, type Fields } from '#renderer/lib/fields.ts';

const SANDBOX_PREFIX = 'sandbox.';

/** A top-level field, or one field of `sandbox`. */
export type SettingKey = keyof SettingsFile | `sandbox.${keyof SandboxSettings}`;

function getSandboxField(key: string): keyof SandboxSettings | undefined {
  return key.startsWith(SANDBOX_PREFIX) ? (key.slice(SANDBOX_PREFIX.length) as keyof SandboxSettings) : undefined;
}

export function getSetting(values: Fields, key: SettingKey): unknown {
  const field = getSandboxField(key);
  return field ? (values.sandbox as Fields | undefined)?.[field] : values[key];
}

export function getSettingDescription(key: SettingKey): string | undefined {
  const field = getSandboxField(key);
  const { shape } = settingsFileSchema;
  return (field ? shape.sandbox.unwrap().shape[field] : shape[key as keyof SettingsFile]).unwrap().description;
}

/** Returns `values` with `edits`, which are by `SettingKey`. Undefined removes a field, and an empty `sandbox` with it. */
export function applyEdits(values: Fields, edits: Fields): Fields {
  return Object.entries(edits).reduce((edited, [key, value]) => {
    const field = getSandboxField(key);
    if (!field) return mergeFields(edited, { [key]: value });
    const sandbox = mergeFields((edited.sandbox ?? {}) as Fields, { [field]: value });
    return mergeFields(edited, { sandbox: Object.keys(sandbox).length > 0 ? sandbox : undefined });
  }, values);
}
