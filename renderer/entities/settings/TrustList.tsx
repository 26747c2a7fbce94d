import type { ReactNode } from 'react';
import type { SettingsView } from '#shared/api/settings.ts';
import { joinShellWords, quoteShellWord } from '#shared/util/shell-words.ts';
import { DEFAULT_SETTINGS, type AgentConfig } from '#shared/contracts/settings.ts';
import { listChangedSandboxSettings } from '#shared/domain/sandbox-settings.ts';
import { escapeInvisible } from '#renderer/lib/text.ts';

function formatAgentCommand({ type, command = [type], env = {} }: AgentConfig): string {
  return [
    ...Object.entries(env).map(([name, value]) => `${name}=${quoteShellWord(value)}`),
    joinShellWords(command),
  ].join(' ');
}

function listCommands({ effective: settings, roleFiles }: SettingsView): [name: string, command: string][] {
  const { setup, build, test, testQuick, checks, agents, editor = [], terminal = [], remote } = settings;
  const all: [string, string][] = [
    ...Object.entries({ setup, build, test, testQuick }),
    ...Object.entries(checks),
    ...Object.entries(agents).map(([name, agent]): [string, string] => [`agent ${name}`, formatAgentCommand(agent)]),
    ['editor', joinShellWords(editor)],
    ['terminal', joinShellWords(terminal)],
    ['pushes to', remote === DEFAULT_SETTINGS.remote ? '' : remote],
    ...listChangedSandboxSettings(settings.sandbox),
    ...roleFiles.map((path): [string, string] => ['role file', path]),
  ];
  return all.filter(([, command]) => command);
}

/** Everything that trusting a repository authorizes, in full. */
export function TrustList({ view }: { view: SettingsView }): ReactNode {
  const commands = listCommands(view);
  if (commands.length === 0) return <p className="card px-3 py-2 text-muted">No command and no agent was found.</p>;
  return (
    <dl className="card divide-y">
      {commands.map(([name, command], index) => (
        <div key={index} className="flex items-baseline gap-3 px-3 py-2">
          <dt className="w-32 shrink-0 wrap-anywhere text-muted">{name}</dt>
          <dd className="min-w-0 font-mono text-xs wrap-anywhere whitespace-pre-wrap">{escapeInvisible(command)}</dd>
        </div>
      ))}
    </dl>
  );
}
