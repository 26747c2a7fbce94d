import { ArrowRight, Pencil, ShieldCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { SettingsView } from '#shared/api/settings.ts';
import { PageHeader } from '#renderer/ui/Page.tsx';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { AgentSection } from './Agents.tsx';
import { CheckList } from './CheckList.tsx';
import { SettingFields } from './SettingFields.tsx';
import { SettingsWarnings } from './SettingsWarnings.tsx';
import { TargetCheck } from './TargetCheck.tsx';
import { TrustList } from '#renderer/entities/settings/TrustList.tsx';
import { COMMAND_SETTINGS } from './catalogue.ts';
import { useSettingsForm } from './use-settings-form.ts';
import { grantTrust, useDiagnosis, useSettings } from '#renderer/entities/settings/use-settings.ts';
import { useRepo, useRepoName } from '#renderer/lib/store/hooks.ts';
import { Button, LinkButton } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { Page, Section } from '#renderer/ui/Page.tsx';
import { Loaded, Notice } from '#renderer/ui/states.tsx';

interface SetupProps {
  repo: string;
  view: SettingsView;
}

function CommandsDialog({ repo, view, onClose }: SetupProps & { onClose: () => void }): ReactNode {
  const form = useSettingsForm(repo, view, 'repository');
  const run = async (): Promise<unknown> => (await form.save.run()) && onClose();
  return (
    <Dialog
      title="Correct the commands"
      description="They are saved in jefe.json, at the repository’s root."
      onClose={onClose}
      submit={{ label: 'Save', run, pending: form.save.pending, disabled: !form.valid }}
    >
      <SettingFields form={form} settings={COMMAND_SETTINGS} />
    </Dialog>
  );
}

const focusLink = (link: HTMLElement | null): void => link?.focus();

/** The screen stays after trust is granted, since only then are the repository's own agents tried. */
function TrustBar({ repo, view }: SetupProps): ReactNode {
  const grant = useAction(() => grantTrust(repo, view));
  const hasPlans = useRepo(repo, ({ plans }) => plans.size > 0);
  return (
    <div className="sticky bottom-0 -mb-6 flex items-center gap-6 border-t bg-surface py-3">
      <p role="status" className="flex-1 text-muted">
        {view.trust.trusted
          ? 'You trust these commands.'
          : 'These commands run on this computer, on code that agents wrote.'}{' '}
        Jefe asks again when they change.
      </p>
      {view.trust.trusted ? (
        <LinkButton
          ref={focusLink}
          variant="primary"
          size="lg"
          icon={ArrowRight}
          to={{ screen: hasPlans ? 'lanes' : 'plan', repo }}
        >
          {hasPlans ? 'Go to the lanes' : 'Make your first plan'}
        </LinkButton>
      ) : (
        <Button variant="primary" size="lg" icon={ShieldCheck} pending={grant.pending} onClick={grant.run}>
          Trust this repository
        </Button>
      )}
    </div>
  );
}

function Setup({ repo, view }: SetupProps): ReactNode {
  const [correcting, setCorrecting] = useState(false);
  const diagnosis = useDiagnosis(repo, view);
  const sandboxCheck = diagnosis.data?.checks.find(({ name }) => name === 'sandbox');
  const correct = (
    <Button icon={Pencil} onClick={() => setCorrecting(true)}>
      Correct the commands
    </Button>
  );
  return (
    <>
      <Page>
        <SettingsWarnings warnings={view.warnings} />
        <AgentSection repo={repo} view={view} diagnosis={diagnosis} />
        <Section title="What Jefe will run" description="Found in this repository and your settings." actions={correct}>
          <TrustList view={view} />
          {sandboxCheck && <CheckList checks={[sandboxCheck]} />}
          {!view.effective.test && (
            <Notice tone="warning" title="There is no test command.">
              A task that no command checked is merged only with your explicit approval.
            </Notice>
          )}
        </Section>
        <TargetCheck repo={repo} view={view} />
        <TrustBar repo={repo} view={view} />
      </Page>
      {correcting && <CommandsDialog repo={repo} view={view} onClose={() => setCorrecting(false)} />}
    </>
  );
}

export function SetupScreen({ repo }: { repo: string }): ReactNode {
  const settings = useSettings(repo);
  return (
    <>
      <PageHeader title={`Set up ${useRepoName(repo)}`} />
      <Loaded query={settings}>{(view) => <Setup repo={repo} view={view} />}</Loaded>
    </>
  );
}
