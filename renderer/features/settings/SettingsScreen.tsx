import { useState, type ReactNode } from 'react';
import type { SettingsView } from '#shared/api/settings.ts';
import { PageHeader } from '#renderer/ui/Page.tsx';
import { navigate } from '#renderer/lib/route.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { useRepoName } from '#renderer/lib/store/hooks.ts';
import { Page, Section } from '#renderer/ui/Page.tsx';
import { Tabs } from '#renderer/ui/Tabs.tsx';
import { Loaded } from '#renderer/ui/states.tsx';
import { Agents } from './Agents.tsx';
import { Disk } from './Disk.tsx';
import { Doctor } from './Doctor.tsx';
import { FileChoice } from './FileChoice.tsx';
import { Roles } from './Roles.tsx';
import { SaveBar } from './SaveBar.tsx';
import { SettingFields } from './SettingFields.tsx';
import { SettingsWarnings } from './SettingsWarnings.tsx';
import { TargetCheck } from './TargetCheck.tsx';
import { useSettingsForm, type SettingsForm } from './use-settings-form.ts';
import { useSettings, type SettingsFileName } from '#renderer/entities/settings/use-settings.ts';
import * as catalogue from './catalogue.ts';

const TABS = [
  { value: 'agents', label: 'Agents', editsFile: false },
  { value: 'roles', label: 'Roles', editsFile: true },
  { value: 'commands', label: 'Commands', editsFile: true },
  { value: 'limits', label: 'Limits', editsFile: true },
  { value: 'landing', label: 'Merging', editsFile: true },
  { value: 'tools', label: 'Tools', editsFile: true },
  { value: 'doctor', label: 'Doctor', editsFile: false },
  { value: 'disk', label: 'Disk', editsFile: false },
  { value: 'sandbox', label: 'Sandbox', editsFile: true },
] as const;

const FILE_HINTS: Record<SettingsFileName, string> = {
  repository: 'Saved in jefe.json. Commit it to share it.',
  user: 'Saved on this computer. A repository’s jefe.json overrides it.',
};

type Tab = (typeof TABS)[number]['value'];

function TabContent({ repo, tab, form }: { repo: string; tab: Tab; form: SettingsForm }): ReactNode {
  const renderGroup = (title: string, description: string, settings: catalogue.Setting[]): ReactNode => (
    <Section title={title} description={description}>
      <SettingFields form={form} settings={settings} />
    </Section>
  );
  switch (tab) {
    case 'agents':
      return <Agents repo={repo} view={form.view} />;
    case 'roles':
      return (
        <>
          <Roles repo={repo} form={form} />
          {renderGroup('Packs', 'A pack adds its own guidance to a role.', catalogue.PACK_SETTINGS)}
        </>
      );
    case 'commands':
      return (
        <>
          {renderGroup(
            'Commands',
            'What the gates run. A launched plan keeps the commands that it began with.',
            catalogue.COMMAND_SETTINGS,
          )}
          {renderGroup('Files', 'What those commands read and write.', catalogue.GATE_FILE_SETTINGS)}
        </>
      );
    case 'sandbox':
      return (
        <>
          {renderGroup(
            'Sandbox',
            'Hides your credentials from the project’s commands, and limits their writes and network.',
            catalogue.SANDBOX_SETTINGS,
          )}
          {renderGroup('Access', 'Allow only what the commands need.', catalogue.SANDBOX_ACCESS_SETTINGS)}
        </>
      );
    case 'limits':
      return (
        <>
          {renderGroup(
            'Concurrency',
            'Keep gate commands at 1 if your tests share a port or a database.',
            catalogue.CONCURRENCY_SETTINGS,
          )}
          {renderGroup('Budget', 'An attempt that is already running is allowed to finish.', catalogue.BUDGET_SETTINGS)}
        </>
      );
    case 'landing':
      return renderGroup(
        'Where changes are merged',
        'Merge by pull request when the target is a protected branch.',
        catalogue.MERGE_SETTINGS,
      );
    case 'tools':
      return renderGroup('Tools', 'For opening a task’s workspace yourself.', catalogue.TOOL_SETTINGS);
    case 'doctor':
      return (
        <>
          <Doctor repo={repo} view={form.view} />
          <TargetCheck repo={repo} view={form.view} />
        </>
      );
    case 'disk':
      return <Disk repo={repo} />;
  }
}

function Settings({ repo, view, section }: { repo: string; view: SettingsView; section?: string }): ReactNode {
  const [file, setFile] = useState<SettingsFileName>('repository');
  const forms = { repository: useSettingsForm(repo, view, 'repository'), user: useSettingsForm(repo, view, 'user') };
  const tab = TABS.find(({ value }) => value === section) ?? TABS[0];
  const show = (next: Tab): void => navigate({ screen: 'settings', repo, section: next }, { replace: true });
  useCommands(
    'Settings',
    TABS.map(({ value, label }, index) => ({
      title: `Settings: ${label}`,
      keys: `${index + 1}`,
      run: () => show(value),
    })),
  );
  return (
    <>
      <Tabs label="Settings" value={tab.value} onChange={show} options={TABS}>
        <Page key={tab.value}>
          {tab.value !== 'doctor' && <SettingsWarnings warnings={view.warnings} />}
          {tab.editsFile && (
            <div className="-mb-2 flex items-center gap-3 text-muted">
              <FileChoice value={file} onChange={setFile} />
              {FILE_HINTS[file]}
            </div>
          )}
          <TabContent repo={repo} tab={tab.value} form={forms[file]} />
        </Page>
      </Tabs>
      {Object.values(forms).map(
        (form) => form.changed && <SaveBar key={form.file} form={form} isShownFile={form.file === file} />,
      )}
    </>
  );
}

export function SettingsScreen({ repo, section }: { repo: string; section?: string }): ReactNode {
  return (
    <>
      <PageHeader title="Settings" detail={useRepoName(repo)} />
      <Loaded query={useSettings(repo)}>{(view) => <Settings repo={repo} view={view} section={section} />}</Loaded>
    </>
  );
}
