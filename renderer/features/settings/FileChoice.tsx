import type { ReactNode } from 'react';
import { Segmented } from '#renderer/ui/Tabs.tsx';
import type { SettingsFileName } from '#renderer/entities/settings/use-settings.ts';

export const FILE_NAMES: Record<SettingsFileName, string> = { repository: 'jefe.json', user: 'your settings' };

const OPTIONS = [
  { value: 'repository', label: 'This repository' },
  { value: 'user', label: 'All my repositories' },
] as const;

interface FileChoiceProps {
  value: SettingsFileName;
  onChange: (file: SettingsFileName) => void;
}

export function FileChoice(props: FileChoiceProps): ReactNode {
  return <Segmented label="Where settings are saved" options={OPTIONS} {...props} />;
}
