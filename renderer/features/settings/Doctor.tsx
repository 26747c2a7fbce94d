import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SettingsView } from '#shared/api/settings.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Section } from '#renderer/ui/Page.tsx';
import { Loaded } from '#renderer/ui/states.tsx';
import { CheckList } from './CheckList.tsx';
import { useDiagnosis } from '#renderer/entities/settings/use-settings.ts';

export function Doctor({ repo, view }: { repo: string; view: SettingsView }): ReactNode {
  const diagnosis = useDiagnosis(repo, view);
  useCommands('Settings', [{ title: 'Run the doctor again', run: () => diagnosis.refetch() }]);
  return (
    <Section
      title="Doctor"
      description="Whether git, this repository, the sandbox and the default agent are ready. No model is called."
      actions={
        <Button icon={RotateCw} pending={diagnosis.isFetching} onClick={() => diagnosis.refetch()}>
          Check again
        </Button>
      }
    >
      <Loaded query={diagnosis} label="Checking…">
        {({ checks }) => <CheckList checks={checks} />}
      </Loaded>
    </Section>
  );
}
