import { create } from 'zustand';
import type { SettingsView } from '#shared/api/settings.ts';
import { DEFAULT_SETTINGS, settingsFileSchema, type SettingsFile } from '#shared/contracts/settings.ts';
import { checkShape } from '#shared/contracts/shape.ts';
import type { Violation } from '#shared/contracts/violations.ts';
import { useAction, type Action } from '#renderer/lib/api/use-action.ts';
import type { Fields } from '#renderer/lib/fields.ts';
import { MASK } from '#shared/util/mask.ts';
import { applyEdits, getSetting, type SettingKey } from './setting-key.ts';
import { changeSettings, type SettingsFileName } from '#renderer/entities/settings/use-settings.ts';

export interface SettingsForm {
  file: SettingsFileName;
  view: SettingsView;
  /** The file's own values, with the edits; possibly invalid. */
  values: Fields;
  violations: Violation[];
  valid: boolean;
  changed: boolean;
  /** Undefined takes the setting out of the file. */
  set: (key: SettingKey, value: unknown) => void;
  discard: () => void;
  save: Action<[]>;
}

/** Edits that are not saved yet, by file. They outlast the screen, so that looking elsewhere loses nothing. */
const useEdits = create<Record<string, Fields | undefined>>(() => ({}));

export function useSettingsForm(repo: string, view: SettingsView, file: SettingsFileName): SettingsForm {
  const name = file === 'user' ? file : repo;
  const edits = useEdits((all) => all[name]) ?? {};
  const values = applyEdits(view[file], edits);
  const { violations } = checkShape(settingsFileSchema, values);
  const save = useAction(async () => {
    await changeSettings(repo, file, (stored) => applyEdits(stored, edits));
    // What was typed while the save was on its way is still an edit.
    useEdits.setState((all) => (all[name] === edits ? { [name]: undefined } : {}));
  });
  return {
    file,
    view,
    values,
    violations,
    valid: violations.length === 0,
    changed: JSON.stringify(values) !== JSON.stringify(view[file]),
    set: (key, value) => useEdits.setState((all) => ({ [name]: { ...all[name], [key]: value } })),
    discard: () => useEdits.setState({ [name]: undefined }),
    save,
  };
}

/** What a setting is when the form's file leaves it out, and where that comes from. */
export function getInheritedSetting(
  { file, view }: SettingsForm,
  key: SettingKey,
): { value: unknown; source: string | null } {
  const layers: [SettingsFile, string | null][] = [
    [file === 'repository' ? view.user : {}, 'From your settings'],
    [view.detected, 'Detected'],
    [DEFAULT_SETTINGS, null],
  ];
  const [layer, source = null] = layers.find(([values]) => getSetting(values, key) !== undefined) ?? [];
  // The owner merges the layers, so its effective value is used unless a file of higher priority sets `key`.
  const decidedBelow = getSetting(view[file], key) === undefined && getSetting(view.repository, key) === undefined;
  const effective = getSetting(view.effective, key);
  // The value can be edited and saved, so it must not be a masked one.
  const usesEffective = decidedBelow && file === 'repository' && !JSON.stringify(effective)?.includes(MASK);
  const value = usesEffective ? effective : getSetting(layer ?? {}, key);
  return { value, source: value || value === false ? source : null };
}
