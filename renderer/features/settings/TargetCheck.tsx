import { Play, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { SettingsView, TargetCheck as TargetCheckResult } from '#shared/api/settings.ts';
import { api } from '#renderer/lib/api/client.ts';
import { runAction } from '#renderer/lib/api/use-action.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { RunningGate } from '#renderer/entities/gate/RunningGate.tsx';
import { GateRow } from '#renderer/entities/gate/GateRow.tsx';
import { useRepo } from '#renderer/lib/store/hooks.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Section } from '#renderer/ui/Page.tsx';

type CheckState = { controller?: AbortController; result?: TargetCheckResult };

/** By repository and settings fingerprint. A run continues while another screen is shown. */
const useChecks = create<Record<string, CheckState>>(() => ({}));

async function runCheck(repo: string, key: string): Promise<void> {
  if (useChecks.getState()[key]?.controller) return;
  const controller = new AbortController();
  useChecks.setState({ [key]: { controller } });
  let result: TargetCheckResult | undefined;
  await runAction(async () => {
    result = await api.settings.checkTarget({ repo }, { signal: controller.signal }).catch((error: unknown) => {
      if (controller.signal.aborted) return undefined;
      throw error;
    });
  });
  useChecks.setState({ [key]: { result } });
}

function describeState(isTrusted: boolean, { controller, result }: CheckState): string {
  if (!isTrusted) return 'Trust this repository to run its commands.';
  if (controller) return 'Running the commands…';
  if (!result) return 'Not run yet. A problem found here costs no agent run.';
  const failedNames = result.gates.filter(({ status }) => status === 'failed').map(({ name }) => name);
  if (failedNames.length > 0) return `Failed on ${result.branch}: ${failedNames.join(', ')}.`;
  if (result.gates.length === 0) return 'There is no command to run. Set a test command first.';
  return `Every command passed on ${result.branch}.`;
}

/** Runs the project's commands on the target, and shows each result. */
export function TargetCheck({ repo, view }: { repo: string; view: SettingsView }): ReactNode {
  const { trusted, fingerprint } = view.trust;
  const key = `${fingerprint} ${repo}`;
  const state = useChecks((checks) => checks[key]) ?? {};
  const { controller, result } = state;
  const activeRun = useRepo(repo, ({ live }) => live.runs.find(({ purpose }) => purpose === 'target'));
  const run = (): Promise<void> => runCheck(repo, key);
  useCommands('Settings', trusted ? [{ title: 'Run the commands on the target', run }] : []);
  return (
    <Section
      title="Command check"
      description="Runs the commands on your branch’s last commit, as a gate would."
      actions={
        <Button
          icon={controller ? Square : Play}
          disabled={!trusted}
          onClick={controller ? () => controller.abort() : run}
        >
          {controller ? 'Stop' : 'Run the commands'}
        </Button>
      }
    >
      <div className="card">
        <p aria-live="polite" className={result ? 'px-3 py-2.5 font-medium' : 'px-3 py-2.5 text-muted'}>
          {describeState(trusted, state)}
        </p>
        {controller && activeRun && (
          <div className="border-t px-3 py-2">
            <RunningGate repo={repo} run={activeRun} />
          </div>
        )}
        {result && result.gates.length > 0 && (
          <ul aria-label="Commands" className="border-t py-1">
            {result.gates.map((gate) => (
              <GateRow key={gate.name} repo={repo} gate={gate} />
            ))}
          </ul>
        )}
      </div>
    </Section>
  );
}
