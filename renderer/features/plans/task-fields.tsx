import type { ReactNode } from 'react';
import type { Violation } from '#shared/contracts/violations.ts';
import { ChoiceSelect } from '#renderer/ui/ChoiceSelect.tsx';
import { findFieldError, type Fields } from '#renderer/lib/fields.ts';
import { Field } from '#renderer/ui/inputs.tsx';
import { LINES, OPTIONAL_TEXT, ParsedText, TEXT, type Notation } from '#renderer/ui/ParsedText.tsx';
import { toText } from './plan-edits.ts';
import { AUTO_ROLE } from '#shared/contracts/plan.ts';
import type { Role, Routing } from '#shared/domain/planning.ts';

interface TextField {
  label: string;
  notation: Notation;
  hint?: string;
  placeholder?: string;
  mono?: boolean;
}

const TEXT_FIELDS = {
  goal: { label: 'Goal', notation: { ...TEXT, rows: 2 }, hint: 'Every agent of the plan reads it.' },
  planId: { label: 'Plan id', notation: TEXT, mono: true },
  target: { label: 'Target branch', notation: OPTIONAL_TEXT, placeholder: 'The current branch', mono: true },
  scope: { label: 'What to do', notation: { ...TEXT, rows: 3 } },
  files: {
    label: 'Files it may change',
    notation: LINES,
    placeholder: 'Any file',
    hint: 'Globs, files or directories, one per line.',
    mono: true,
  },
  acceptance: {
    label: 'Acceptance',
    notation: LINES,
    hint: 'What must be true when it is done, one sentence per line.',
  },
  verify: {
    label: 'Verify command',
    notation: { ...OPTIONAL_TEXT, rows: 1 },
    hint: 'Exits 0 when the task is done.',
    mono: true,
  },
  deadline: { label: 'Deadline', notation: OPTIONAL_TEXT, placeholder: '2h', mono: true },
  attachments: {
    label: 'Attachments',
    notation: LINES,
    hint: 'Paths of images and PDFs.',
    mono: true,
  },
} satisfies Record<string, TextField>;

/** A plan or a task, as a form edits it. */
export interface FormState {
  values: Fields;
  errors: readonly Violation[];
  onChange: (change: Fields) => void;
}

export function PlanText({
  name,
  values,
  errors,
  onChange,
}: FormState & { name: keyof typeof TEXT_FIELDS }): ReactNode {
  const { label, hint, ...input }: TextField = TEXT_FIELDS[name];
  return (
    <Field label={label} hint={hint} error={findFieldError(errors, name)}>
      <ParsedText {...input} value={values[name]} onChange={(value) => onChange({ [name]: value })} />
    </Field>
  );
}

export function AgentField({ agents, values, errors, onChange }: FormState & { agents: readonly string[] }): ReactNode {
  return (
    <Field label="Agent" error={findFieldError(errors, 'agent')}>
      <ChoiceSelect
        none="The role’s"
        choices={agents}
        value={toText(values.agent)}
        onChange={(agent) => onChange({ agent })}
      />
    </Field>
  );
}

interface RoleFieldProps {
  roles: readonly Role[] | undefined;
  value: string;
  routing: Routing | undefined;
  error?: string;
  onChange: (role: string) => void;
}

/** The router's choice with its reason, and a control to override it. */
export function RoleField({ roles = [], value, routing, error, onChange }: RoleFieldProps): ReactNode {
  return (
    <Field label="Role" hint={routing?.reason ?? '“auto” lets the router choose by the task’s words.'} error={error}>
      <ChoiceSelect
        value={value}
        choices={[AUTO_ROLE, ...roles.map(({ name }) => name)]}
        onChange={(role) => onChange(role ?? AUTO_ROLE)}
      />
    </Field>
  );
}
