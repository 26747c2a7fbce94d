import type { ReactNode } from 'react';
import { sumCosts } from '#shared/domain/usage.ts';
import { ReviewResultNotice } from '#renderer/entities/plan/ReviewResultNotice.tsx';
import { findFieldError, mergeFields, type Fields } from '#renderer/lib/fields.ts';
import { formatCost } from '#renderer/lib/format.ts';
import { Field, Select } from '#renderer/ui/inputs.tsx';
import { Notice } from '#renderer/ui/states.tsx';
import { IntentNotice } from './IntentNotice.tsx';
import { ProblemList } from './Problems.tsx';
import { PlanText, type FormState } from './task-fields.tsx';
import type { Editor } from './use-editor.ts';

/** Each choice is a value and its words. The first is what a plan that says nothing gets. */
const OPTIONS: { name: string; label: string; choices: [unknown, string][] }[] = [
  {
    name: 'onOverlap',
    label: 'Tasks whose files overlap',
    choices: [
      ['order', 'Run in order'],
      ['reconcile', 'Run at once, and reconcile conflicts'],
    ],
  },
  {
    name: 'onFailure',
    label: 'When a task is blocked',
    choices: [
      ['halt', 'Halt the plan'],
      ['continue', 'Continue with the independent tasks'],
    ],
  },
  {
    name: 'review',
    label: 'Review of the combined result',
    choices: [
      [undefined, 'When two or more tasks write'],
      [true, 'Always'],
      [false, 'Never'],
    ],
  },
  {
    name: 'schemaVersion',
    label: 'Format',
    choices: [
      ['1.0.0', '1.0.0'],
      ['2.0.0', '2.0.0: every task binds a CEET pack'],
    ],
  },
];

function OptionField({
  name,
  label,
  choices,
  values,
  errors,
  onChange,
}: FormState & (typeof OPTIONS)[number]): ReactNode {
  const error = findFieldError(errors, name);
  const position = choices.findIndex(([value]) => value === values[name]);
  return (
    <Field label={label} error={error}>
      <Select
        value={error ? position : Math.max(position, 0)}
        onChange={(event) => onChange({ [name]: choices[Number(event.target.value)]?.[0] })}
      >
        {error && <option value={-1}>Choose…</option>}
        {choices.map(([, words], index) => (
          <option key={index} value={index}>
            {words}
          </option>
        ))}
      </Select>
    </Field>
  );
}

/** How the draft came about, what is wrong with it, and the plan's own fields. */
export function PlanForm({ editor }: { editor: Editor }): ReactNode {
  const { draft, plan, findings } = editor;
  const formState = {
    values: plan,
    errors: findings.errors,
    onChange: (change: Fields) => editor.change(mergeFields(plan, change)),
  };
  return (
    <>
      {draft.source === 'mcp' && (
        <Notice tone="info" title="An agent wrote this draft, through MCP.">
          Read it before you launch it.
        </Notice>
      )}
      <IntentNotice draft={draft} />
      {draft.critique && <ReviewResultNotice subject="the planner’s draft" result={draft.critique} />}
      {draft.note && draft.source !== 'backlog' && (
        <Notice tone={draft.state === 'failed' ? 'danger' : 'warning'}>{draft.note}</Notice>
      )}
      <PlanText name="goal" {...formState} />
      <div className="grid grid-cols-2 gap-3">
        <PlanText name="planId" {...formState} />
        <PlanText name="target" {...formState} />
      </div>
      <ProblemList editor={editor} />
      {OPTIONS.map((option) => (
        <OptionField key={option.name} {...option} {...formState} />
      ))}
      {draft.consultations.length > 0 && (
        <p className="text-xs text-muted">
          Planning so far: {formatCost(sumCosts(draft.consultations.map(({ usage }) => usage)))}.
        </p>
      )}
    </>
  );
}
