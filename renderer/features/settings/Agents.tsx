import type { UseQueryResult } from '@tanstack/react-query';
import { CircleCheck, CircleHelp, CircleX, KeyRound, Plus, RotateCw, ShieldAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Diagnosis, SettingsView } from '#shared/api/settings.ts';
import type { AgentProbe } from '#shared/domain/agent.ts';
import { runAction } from '#renderer/lib/api/use-action.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { Badge, type Appearance } from '#renderer/ui/badges.tsx';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { Section } from '#renderer/ui/Page.tsx';
import { Notice, Spinner } from '#renderer/ui/states.tsx';
import { AgentDialog } from './AgentDialog.tsx';
import { changeSettings, useDiagnosis } from '#renderer/entities/settings/use-settings.ts';
import { WithCode } from './WithCode.tsx';

function getProbeAppearance(probe: AgentProbe | undefined): Appearance {
  if (!probe) return { word: 'Not tried until you trust it', icon: ShieldAlert, tone: 'neutral' };
  if (!probe.installed) return { word: 'Not found', icon: CircleX, tone: 'danger' };
  if (probe.login === 'no') return { word: 'Not logged in', icon: KeyRound, tone: 'warning' };
  if (probe.login === 'yes') return { word: 'Logged in', icon: CircleCheck, tone: 'success' };
  if (probe.type === 'command') return { word: 'Installed', icon: CircleCheck, tone: 'success' };
  return { word: 'Login unknown', icon: CircleHelp, tone: 'neutral' };
}

interface AgentsProps {
  repo: string;
  view: SettingsView;
}

export function Agents({ repo, view }: AgentsProps): ReactNode {
  return <AgentSection repo={repo} view={view} diagnosis={useDiagnosis(repo, view)} />;
}

/** For a screen that shows other parts of `diagnosis` too. */
export function AgentSection({
  repo,
  view,
  diagnosis,
}: AgentsProps & { diagnosis: UseQueryResult<Diagnosis> }): ReactNode {
  const [editing, setEditing] = useState<{ agent: string | null } | null>(null);
  const { agents, defaultAgent } = view.effective;
  const add = (): void => setEditing({ agent: null });

  function makeDefault(name: string): Promise<boolean> {
    // An agent that only this repository knows cannot be the default of the others.
    const isLocal = view.repository.defaultAgent !== undefined || view.repository.agents?.[name] !== undefined;
    return runAction(() =>
      changeSettings(repo, isLocal ? 'repository' : 'user', (values) => ({ ...values, defaultAgent: name })),
    );
  }

  useCommands('Agents', [
    { title: 'Add an agent', run: add },
    { title: 'Check the agents again', run: () => diagnosis.refetch() },
    ...Object.keys(agents).map((agent) => ({ title: `Edit the agent ${agent}`, run: () => setEditing({ agent }) })),
  ]);

  return (
    <Section
      title="Agents"
      description="The programs that do the work. The default plays every role that names no other."
      actions={
        <>
          <IconButton label="Check the agents again" icon={RotateCw} onClick={() => diagnosis.refetch()} />
          <Button icon={Plus} onClick={add}>
            Add an agent
          </Button>
        </>
      }
    >
      {diagnosis.error && (
        <Notice tone="danger" title="The agents could not be checked.">
          {diagnosis.error.message}
        </Notice>
      )}
      {Object.keys(agents).length === 0 && (
        <Notice tone="warning" title="No agent was found.">
          Install Claude Code, Codex, Gemini CLI or opencode, or add an agent by its command.
        </Notice>
      )}
      <ul className="card divide-y empty:hidden">
        {Object.entries(agents).map(([name, { type, model }]) => {
          const probe = diagnosis.data?.agents.find((agent) => agent.name === name);
          const { word, ...appearance } = getProbeAppearance(probe);
          return (
            <li key={name} className="flex items-center gap-2 px-3 py-2.5">
              <div className="min-w-0 flex-1">
                <div className="flex items-center gap-2">
                  <span className="truncate font-medium">{name}</span>
                  {name === defaultAgent && <Badge tone="accent">Default</Badge>}
                  {diagnosis.isFetching ? (
                    <Spinner className="text-muted" />
                  ) : (
                    diagnosis.data && <Badge {...appearance}>{word}</Badge>
                  )}
                </div>
                <p className="text-xs wrap-anywhere text-muted">
                  {[type, probe?.version, model].filter(Boolean).join(' · ')}
                </p>
                {probe?.advice && (
                  <p className="mt-1 text-xs wrap-anywhere">
                    <WithCode text={probe.advice} />
                  </p>
                )}
              </div>
              {name !== defaultAgent && (
                <Button
                  variant="ghost"
                  size="sm"
                  aria-label={`Make default: ${name}`}
                  onClick={() => makeDefault(name)}
                >
                  Make default
                </Button>
              )}
              <Button size="sm" aria-label={`Edit ${name}`} onClick={() => setEditing({ agent: name })}>
                Edit
              </Button>
            </li>
          );
        })}
      </ul>
      {editing && <AgentDialog repo={repo} view={view} agent={editing.agent} onClose={() => setEditing(null)} />}
    </Section>
  );
}
