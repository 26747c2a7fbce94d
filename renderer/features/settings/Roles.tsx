import { Pencil, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Settings } from '#shared/contracts/settings.ts';
import type { Role } from '#shared/domain/planning.ts';
import { queries, queryClient } from '#renderer/lib/api/queries.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { ChoiceSelect } from '#renderer/ui/ChoiceSelect.tsx';
import { Section } from '#renderer/ui/Page.tsx';
import { Badge } from '#renderer/ui/badges.tsx';
import { mergeFields } from '#renderer/lib/fields.ts';
import { Loaded } from '#renderer/ui/states.tsx';
import { RoleDialog } from './RoleDialog.tsx';
import type { SettingsForm } from './use-settings-form.ts';
import { useRoles } from '#renderer/entities/settings/use-settings.ts';

const COLUMNS = 'grid grid-cols-[minmax(0,1fr)_10.5rem_7.5rem_1.75rem] items-center gap-2 px-3';

function RoleRow({ role, form, onEdit }: { role: Role; form: SettingsForm; onEdit: () => void }): ReactNode {
  const { name, description, keywords } = role;
  const { effective, user } = form.view;
  const assigned = (form.values.roles ?? {}) as Settings['roles'];
  const inherited = form.file === 'repository' ? user.roles?.[name] : undefined;

  function renderAgentSelect(field: 'agent' | 'fallbackAgent', label: string, none: string): ReactNode {
    function onChange(agent: string | undefined): void {
      const config = mergeFields(assigned[name] ?? {}, { [field]: agent });
      const all = mergeFields(assigned, { [name]: Object.keys(config).length ? config : undefined });
      form.set('roles', Object.keys(all).length ? all : undefined);
    }
    const choices = Object.keys(effective.agents);
    return <ChoiceSelect value={assigned[name]?.[field]} {...{ label, none, choices, onChange }} />;
  }

  const usual = inherited?.agent ?? role.agent ?? effective.defaultAgent;
  return (
    <li className={`${COLUMNS} py-2`}>
      <div title={keywords.length ? `Routed by: ${keywords.join(', ')}` : undefined}>
        <div className="flex items-center gap-2">
          <span className="truncate font-medium">{name}</span>
          {role.readOnly && <Badge>Read-only</Badge>}
          {role.source === 'repository' && <Badge tone="accent">This repository’s</Badge>}
          {role.source === 'user' && <Badge tone="accent">All my repositories</Badge>}
        </div>
        <p className="line-clamp-2 text-xs text-muted">{description}</p>
      </div>
      {renderAgentSelect('agent', `Agent of ${name}`, usual ? `Default (${usual})` : 'Default')}
      {renderAgentSelect(
        'fallbackAgent',
        `Fallback agent of ${name}`,
        inherited?.fallbackAgent ? `Default (${inherited.fallbackAgent})` : 'None',
      )}
      <IconButton label={`Edit ${name}`} icon={Pencil} onClick={onEdit} />
    </li>
  );
}

export function Roles({ repo, form }: { repo: string; form: SettingsForm }): ReactNode {
  const roles = useRoles(repo, form.file);
  const effectiveRoles = useRoles(repo);
  const [editing, setEditing] = useState<{ role: Role | null } | null>(null);
  const add = (): void => setEditing({ role: null });
  useCommands('Roles', [
    { title: 'Add a role', run: add },
    ...(roles.data ?? []).map((role) => ({ title: `Edit the role ${role.name}`, run: () => setEditing({ role }) })),
  ]);
  return (
    <Section
      title="Roles"
      description="Who each agent is told to be. The fallback takes over when the first agent stalls."
      actions={
        <Button icon={Plus} onClick={add}>
          Add a role
        </Button>
      }
    >
      <Loaded query={roles}>
        {(all) => (
          <div className="card">
            <div aria-hidden className={`${COLUMNS} h-8 border-b text-xs font-medium text-muted`}>
              <span>Role</span>
              <span>Agent</span>
              <span>Fallback</span>
            </div>
            <ul className="divide-y">
              {all.map((role) => (
                <RoleRow key={role.name} role={role} form={form} onEdit={() => setEditing({ role })} />
              ))}
            </ul>
          </div>
        )}
      </Loaded>
      {editing && (
        <RoleDialog
          repo={repo}
          file={form.file}
          role={editing.role}
          isOverridden={
            form.file === 'user' &&
            effectiveRoles.data?.find(({ name }) => name === editing.role?.name)?.source === 'repository'
          }
          roles={roles.data ?? []}
          onSaved={() => queryClient.invalidateQueries({ queryKey: queries.roles.key() })}
          onClose={() => setEditing(null)}
        />
      )}
    </Section>
  );
}
