import { useState, type ReactNode } from 'react';
import type { SettingsView } from '#shared/api/settings.ts';
import { agentConfigSchema, type AgentConfig, type SettingsFile } from '#shared/contracts/settings.ts';
import { checkShape } from '#shared/contracts/shape.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { ChoiceSelect } from '#renderer/ui/ChoiceSelect.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { findFieldError, mergeFields, type Fields } from '#renderer/lib/fields.ts';
import { Field, Input } from '#renderer/ui/inputs.tsx';
import { OPTIONAL_TEXT, PAIRS, ParsedText } from '#renderer/ui/ParsedText.tsx';
import { Notice } from '#renderer/ui/states.tsx';
import { COMMAND_LINE, findQuotingError } from './command-line.ts';
import { FILE_NAMES, FileChoice } from './FileChoice.tsx';
import { changeSettings, type SettingsFileName } from '#renderer/entities/settings/use-settings.ts';

const TYPE_HINTS: Record<AgentConfig['type'], string> = {
  claude: 'Claude Code.',
  codex: 'Codex.',
  acp: 'The Agent Client Protocol, as in Gemini CLI and opencode.',
  command: 'Any program. It gets the prompt on standard input.',
};

/** An undefined `config` removes the agent. */
function setAgent(values: SettingsFile, name: string, config: AgentConfig | undefined): SettingsFile {
  return { ...values, agents: mergeFields(values.agents ?? {}, { [name]: config }) as Record<string, AgentConfig> };
}

async function moveAgentToUser(repo: string, view: SettingsView, name: string, config: AgentConfig): Promise<void> {
  await changeSettings(repo, 'user', (values) => setAgent(values, name, config), name);
  await changeSettings(repo, 'repository', (values) => setAgent(values, name, undefined));
  // The first agent in jefe.json is the implicit default, which the move must not change.
  if (view.effective.defaultAgent === name && (await api.settings.read({ repo })).effective.defaultAgent !== name)
    await changeSettings(repo, 'repository', (values) => ({ ...values, defaultAgent: name }));
}

interface AgentDialogProps {
  repo: string;
  view: SettingsView;
  /** Null adds an agent. */
  agent: string | null;
  onClose: () => void;
}

export function AgentDialog({ repo, view, agent, onClose }: AgentDialogProps): ReactNode {
  const [sourceFile] = useState<SettingsFileName>(agent && view.repository.agents?.[agent] ? 'repository' : 'user');
  const [file, setFile] = useState(sourceFile);
  const [typedName, setTypedName] = useState('');
  const [edits, setEdits] = useState<Fields>({});
  const name = agent ?? typedName.trim();
  const effective = agent === null ? undefined : view.effective.agents[agent];
  const stored = agent === null ? undefined : view[file].agents?.[agent];
  const isMoving = sourceFile === 'repository' && file === 'user';
  const isCopying = sourceFile === 'user' && file === 'repository';
  // A copy in jefe.json inherits the variables from the user's settings, since they may be keys.
  const initial = isMoving ? effective : isCopying && effective ? { ...effective, env: undefined } : stored;
  const config = mergeFields({ type: effective?.type ?? 'claude', ...initial }, edits);
  const type = config.type as AgentConfig['type'];
  const inherited = effective?.type === type ? effective : undefined;

  const { value, violations } = checkShape(agentConfigSchema, config);
  const taken = agent === null && Object.hasOwn(view.effective.agents, name);
  const lacksCommand =
    (type === 'acp' || type === 'command') && !config.command && (!inherited?.command || initial?.command);
  const write = useAction(async (next: AgentConfig | undefined) => {
    if (isMoving && next) await moveAgentToUser(repo, view, name, next);
    else await changeSettings(repo, file, (values) => setAgent(values, name, next));
    onClose();
  });
  const bind = (field: keyof AgentConfig): { value: unknown; onChange: (next: unknown) => void } => ({
    value: config[field],
    onChange: (next) => setEdits({ ...edits, [field]: next }),
  });

  return (
    <Dialog
      title={agent === null ? 'Add an agent' : `Edit ${agent}`}
      description="Jefe starts the program as you, with the login that it already has."
      onClose={onClose}
      footer={
        stored && (
          <Button variant="danger" onClick={() => write.run(undefined)}>
            Remove from {FILE_NAMES[file]}
          </Button>
        )
      }
      submit={{
        label: 'Save',
        pending: write.pending,
        disabled: !value || !name || taken || Boolean(lacksCommand),
        run: () => value && write.run(value),
      }}
    >
      {agent === null && (
        <Field
          label="Name"
          hint="Plans and roles name the agent by this."
          error={taken ? `An agent named "${name}" already exists. Choose another name.` : null}
        >
          <Input value={typedName} onChange={(event) => setTypedName(event.target.value)} />
        </Field>
      )}
      <Field label="Type" hint={TYPE_HINTS[type]}>
        <ChoiceSelect {...bind('type')} value={type} choices={agentConfigSchema.shape.type.options} />
      </Field>
      <Field
        label="Command"
        hint={`${lacksCommand ? 'This type needs one. ' : ''}Put quotes around a word with spaces or backslashes.`}
        error={findQuotingError(config.command) ?? findFieldError(violations, 'command')}
      >
        <ParsedText
          mono
          notation={COMMAND_LINE}
          placeholder={COMMAND_LINE.format(inherited?.command)}
          {...bind('command')}
        />
      </Field>
      <Field label="Model" error={findFieldError(violations, 'model')}>
        <ParsedText
          mono
          notation={OPTIONAL_TEXT}
          placeholder={inherited?.model ?? 'The program’s default'}
          {...bind('model')}
        />
      </Field>
      <Field
        label="Environment"
        hint='Write "NAME = value", one per line. A saved key is masked.'
        error={findFieldError(violations, 'env')}
      >
        <ParsedText mono notation={PAIRS} {...bind('env')} />
      </Field>
      <div className="flex items-center justify-between text-xs font-medium">
        Save for
        <FileChoice value={file} onChange={setFile} />
      </div>
      {isMoving && (
        <Notice>
          Saving moves {name} from jefe.json to your settings{stored && ', and replaces the entry there'}.
        </Notice>
      )}
      {file === 'repository' && Object.keys(config.env ?? {}).length > 0 && (
        <Notice tone="warning">jefe.json is usually committed. Save a key for all your repositories instead.</Notice>
      )}
    </Dialog>
  );
}
