import { useRef, useState, type ReactNode } from 'react';
import { isReadOnly } from '#shared/contracts/plan.ts';
import { ARTIFACT_KINDS } from '#shared/contracts/result.ts';
import { isRecord } from '#shared/contracts/shape.ts';
import { listRawTasks } from '#shared/contracts/validate.ts';
import type { Role } from '#shared/domain/planning.ts';
import { OPTIONAL_TEXT, ParsedText } from '#renderer/ui/ParsedText.tsx';
import { findFieldError, mergeFields, type Fields } from '#renderer/lib/fields.ts';
import { Checkbox, Field, Input } from '#renderer/ui/inputs.tsx';
import { Dependencies } from './Dependencies.tsx';
import { DuplicateNotices, OverlapNotices, WarningNotices } from './TaskNotices.tsx';
import { changeTask, isTaskIdTaken, renameTask, toText, toTextList } from './plan-edits.ts';
import { AgentField, PlanText, RoleField, type FormState } from './task-fields.tsx';
import type { Editor } from './use-editor.ts';

function IdField({ editor, error }: { editor: Editor; error?: string }): ReactNode {
  const { tasks, selected } = editor;
  const id = toText(tasks[selected]?.id);
  // Each key renames from the plan as it was at focus, so a refused id restores the original and not a prefix.
  const atFocus = useRef(editor.plan);
  const [refusal, setRefusal] = useState<{ typedId: string; retainedId: string } | null>(null);
  const refusedId = refusal?.retainedId === id ? refusal.typedId : null;

  function rename(typedId: string): void {
    const plan = renameTask(atFocus.current, selected, typedId);
    const retainedId = toText(listRawTasks(plan)[selected]?.id);
    setRefusal(isTaskIdTaken(tasks, selected, typedId) ? { typedId, retainedId } : null);
    editor.change(plan);
  }

  const refusalError = `Another task has the id "${refusedId}". This one stays "${id}" until you enter an unused id.`;
  return (
    <Field label="Task id" error={refusedId === null ? error : refusalError}>
      <Input
        className="font-mono text-xs"
        value={refusedId ?? id}
        onFocus={() => (atFocus.current = editor.plan)}
        onChange={(event) => rename(event.target.value)}
      />
    </Field>
  );
}

function Artifacts({ values, errors, onChange }: FormState): ReactNode {
  const kinds = toTextList(values.expectedArtifacts);
  const error = findFieldError(errors, 'expectedArtifacts');
  const toggleKind = (kind: string): string[] =>
    kinds.includes(kind) ? kinds.filter((other) => other !== kind) : [...kinds, kind];
  return (
    <fieldset>
      <legend className="mb-1 text-xs font-medium">It produces</legend>
      <div className="flex flex-wrap gap-x-4">
        {[...new Set([...ARTIFACT_KINDS, ...kinds])].map((kind) => (
          <Checkbox
            key={kind}
            label={kind}
            checked={kinds.includes(kind)}
            onChange={() => onChange({ expectedArtifacts: toggleKind(kind) })}
          />
        ))}
      </div>
      <p className={`mt-1 text-xs ${error ? 'text-danger' : 'text-muted'}`}>
        {error ?? 'With neither file nor diff, the task is read-only.'}
      </p>
    </fieldset>
  );
}

function Binding({ values, errors, onChange }: FormState): ReactNode {
  const binding = isRecord(values.binding) ? values.binding : {};
  function renderField(name: string, label: string, placeholder: string, error?: string): ReactNode {
    function change(value: unknown): void {
      const next = mergeFields(binding, { [name]: value });
      onChange({ binding: next.pack || next.artifact ? next : undefined });
    }
    return (
      <Field label={label} error={error}>
        <ParsedText mono notation={OPTIONAL_TEXT} placeholder={placeholder} value={binding[name]} onChange={change} />
      </Field>
    );
  }
  const artifactError = findFieldError(errors, 'binding.artifact');
  return (
    <div className="grid grid-cols-2 gap-3">
      {renderField('pack', 'CEET pack', 'None', findFieldError(errors, artifactError ? 'binding.pack' : 'binding'))}
      {renderField('artifact', 'File of the pack', 'agents/NAME.md', artifactError)}
    </div>
  );
}

interface TaskFormProps {
  editor: Editor;
  roles: readonly Role[] | undefined;
  agents: readonly string[];
}

export function TaskForm({ editor, roles, agents }: TaskFormProps): ReactNode {
  const { plan, selected } = editor;
  const values = editor.tasks[selected] ?? {};
  const found = editor.findings.tasks[selected];
  const errors = found?.errors ?? [];
  const onChange = (change: Fields): void => editor.change(changeTask(plan, selected, change));
  const formState = { values, errors, onChange };

  /** Moving between a role that writes and one that reads changes what the task is to produce. */
  function overrideRole(role: string): void {
    const isReadOnlyRole = (name: string | undefined): boolean | undefined =>
      roles?.find((other) => other.name === name)?.readOnly;
    const asksForReport = isReadOnly({ expectedArtifacts: toTextList(values.expectedArtifacts) });
    if (isReadOnlyRole(role) && !asksForReport) onChange({ role, expectedArtifacts: ['report'] });
    else if (isReadOnlyRole(role) === false && isReadOnlyRole(found?.routing.role) && asksForReport)
      onChange({ role, expectedArtifacts: ['diff'] });
    else onChange({ role });
  }

  return (
    <>
      {found && <WarningNotices found={found} />}
      <PlanText name="scope" {...formState} />
      {found && <DuplicateNotices editor={editor} found={found} />}
      <RoleField
        roles={roles}
        value={toText(values.role)}
        routing={found?.routing}
        error={findFieldError(errors, 'role')}
        onChange={overrideRole}
      />
      <PlanText name="files" {...formState} />
      {found && <OverlapNotices editor={editor} found={found} />}
      <Dependencies editor={editor} error={findFieldError(errors, 'dependsOn')} />
      <PlanText name="acceptance" {...formState} />
      <PlanText name="verify" {...formState} />
      <hr />
      <IdField editor={editor} error={findFieldError(errors, 'id')} />
      <div className="grid grid-cols-2 gap-3">
        <AgentField agents={agents} {...formState} />
        <PlanText name="deadline" {...formState} />
      </div>
      <Artifacts {...formState} />
      <div className="flex flex-col">
        <Checkbox
          label="Require proof: its new tests must fail without the rest of it"
          checked={values.requireProof === true}
          onChange={(event) => onChange({ requireProof: event.target.checked || undefined })}
        />
        <p className="text-xs text-danger">{findFieldError(errors, 'requireProof')}</p>
      </div>
      <PlanText name="attachments" {...formState} />
      <Binding {...formState} />
    </>
  );
}
