import { useState, type ReactNode } from 'react';
import type { SettingsFileName } from '#shared/api/settings.ts';
import { getErrorMessage } from '#shared/util/errors.ts';
import type { Role } from '#shared/domain/planning.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { useUnsent } from '#renderer/lib/store/preferences.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { Field, Input, Textarea } from '#renderer/ui/inputs.tsx';
import { Notice } from '#renderer/ui/states.tsx';

const NEW_ROLE = `---
description: What this role is for, in a sentence.
keywords: []
readOnly: false
---

You are …

## You must not

- Change anything that the task does not call for.
`;

const LOCATIONS: Record<SettingsFileName, string> = {
  repository: 'for this repository as .jefe/roles/',
  user: 'for all your repositories as roles/',
};

interface RoleDialogProps {
  repo: string;
  file: SettingsFileName;
  /** Null adds a role. */
  role: Role | null;
  /** The repository has a file for `role`, which takes priority over the user's. */
  isOverridden: boolean;
  roles: readonly Role[];
  onSaved: () => void;
  onClose: () => void;
}

export function RoleDialog({ repo, file, role, isOverridden, roles, onSaved, onClose }: RoleDialogProps): ReactNode {
  const original = role?.markdown ?? NEW_ROLE;
  const [unsent, setUnsent] = useUnsent(`role ${file === 'user' ? file : repo} ${role?.name ?? ''}`);
  const [markdown, setMarkdown] = useState(unsent || original);
  const [name, setName] = useState(role?.name ?? '');
  const [error, setError] = useState<string | null>(null);
  const [removing, setRemoving] = useState(false);
  const taken = !role && roles.some((other) => [other.name, ...other.aliases].includes(name));

  function edit(text: string): void {
    setMarkdown(text);
    setUnsent(text === original ? '' : text);
  }

  const save = useAction(async (text: string | null) => {
    try {
      await api.roles.save({ repo, file, name, markdown: text });
    } catch (cause) {
      return setError(getErrorMessage(cause));
    }
    setUnsent('');
    onSaved();
    onClose();
  });

  const footer = (
    <>
      {role?.source === file && (
        <Button variant="danger" onClick={() => (removing ? save.run(null) : setRemoving(true))}>
          {removing ? 'Yes, delete the file' : 'Delete this file…'}
        </Button>
      )}
      {markdown !== original && <Button onClick={() => edit(original)}>Discard my edits</Button>}
    </>
  );
  return (
    <Dialog
      wide
      title={role ? `Edit ${role.name}` : 'Add a role'}
      description={`Saved ${LOCATIONS[file]}${name || 'NAME'}.md, over any built-in role of that name.`}
      onClose={onClose}
      footer={footer}
      submit={{ label: 'Save', pending: save.pending, disabled: !name || taken, run: () => save.run(markdown) }}
    >
      <div role="alert" className="empty:hidden">
        {error && <Notice tone="danger">{error}</Notice>}
      </div>
      {isOverridden && <Notice tone="warning">In this repository, its file in .jefe/roles/ overrides this one.</Notice>}
      {!role && (
        <Field
          label="Name"
          hint="Lower-case letters, digits and hyphens."
          error={taken ? `A role named "${name}" already exists. Choose another name.` : null}
        >
          <Input value={name} onChange={(event) => setName(event.target.value)} />
        </Field>
      )}
      <Field label="Markdown" hint="The front matter takes description, aliases, keywords, readOnly and agent.">
        <Textarea
          rows={16}
          spellCheck={false}
          className="font-mono text-xs"
          value={markdown}
          onChange={(event) => edit(event.target.value)}
        />
      </Field>
    </Dialog>
  );
}
