import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '#renderer/ui/Button.tsx';
import { ChoiceSelect } from '#renderer/ui/ChoiceSelect.tsx';
import { findFieldError } from '#renderer/lib/fields.ts';
import { Field } from '#renderer/ui/inputs.tsx';
import { ParsedText } from '#renderer/ui/ParsedText.tsx';
import type { Setting } from './catalogue.ts';
import { COMMAND_LINE, findQuotingError } from './command-line.ts';
import { getSetting, getSettingDescription } from './setting-key.ts';
import { getInheritedSetting, type SettingsForm } from './use-settings-form.ts';

function SettingField({ form, setting }: { form: SettingsForm; setting: Setting }): ReactNode {
  const { key, label, hint } = setting;
  const own = getSetting(form.values, key);
  const fallback = getInheritedSetting(form, key);
  const value = own ?? fallback.value;
  const onChange = (next: unknown): void => form.set(key, next);
  const overridden = form.file === 'user' && getSetting(form.view.repository, key) !== undefined;
  const explanation = [getSettingDescription(key), hint, overridden && 'In this repository, jefe.json overrides it.'];
  const isCommandLine = 'notation' in setting && setting.notation === COMMAND_LINE;
  const error = (isCommandLine && findQuotingError(own)) || findFieldError(form.violations, key);
  const isWide = 'notation' in setting && !setting.narrow;
  return (
    <div className={isWide ? 'relative col-span-2' : 'relative'}>
      <Field label={label} hint={explanation.filter(Boolean).join(' ')} error={error}>
        {'isBoolean' in setting ? (
          <ChoiceSelect
            choices={['true', 'false']}
            value={String(value)}
            onChange={(choice) => onChange(choice === 'true')}
          />
        ) : 'choices' in setting ? (
          <ChoiceSelect choices={setting.choices} value={String(value)} onChange={onChange} />
        ) : (
          <ParsedText mono notation={setting.notation} placeholder={setting.placeholder} {...{ value, onChange }} />
        )}
      </Field>
      <div className="absolute -top-1 right-0 flex h-6 items-center text-xs text-muted">
        {own === undefined ? (
          fallback.source
        ) : (
          <Button
            variant="ghost"
            size="sm"
            icon={Undo2}
            aria-label={`Reset ${label}`}
            onClick={() => onChange(undefined)}
          >
            Reset
          </Button>
        )}
      </div>
    </div>
  );
}

export function SettingFields({ form, settings }: { form: SettingsForm; settings: readonly Setting[] }): ReactNode {
  return (
    <div className="grid grid-cols-2 gap-4">
      {settings.map((setting) => (
        <SettingField key={setting.key} form={form} setting={setting} />
      ))}
    </div>
  );
}
