import { useState, type ReactNode } from 'react';
import { AUTO_ROLE } from '#shared/contracts/plan.ts';
import { queries, useVersionedQuery } from '#renderer/lib/api/queries.ts';
import { useRoles } from '#renderer/entities/settings/use-settings.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { closeOverlay } from '#renderer/lib/overlay.ts';
import { navigate } from '#renderer/lib/route.ts';
import { useAgentNames } from '#renderer/entities/settings/use-settings.ts';
import { useUnsent } from '#renderer/lib/store/preferences.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { findFieldError, mergeFields, type Fields } from '#renderer/lib/fields.ts';
import { Notice } from '#renderer/ui/states.tsx';
import { DuplicatePairs } from '#renderer/entities/plan/DuplicateChoices.tsx';
import { DEFAULT_POLICY, PolicyChoices } from './PolicyChoices.tsx';
import { groupFindings } from './findings.ts';
import { toText } from './plan-edits.ts';
import { AgentField, PlanText, RoleField } from './task-fields.tsx';

/** `jefe add` and `jefe do`. */
export function AddTaskDialog({ repo }: { repo: string }): ReactNode {
  const [json, setJson] = useUnsent(`single task ${repo}`);
  const [policy, setPolicy] = useState(DEFAULT_POLICY);
  const values = JSON.parse(json || '{}') as Fields;
  const scope = toText(values.scope);
  const role = toText(values.role) || AUTO_ROLE;

  // As when the task is added: naming files says that it writes, and otherwise its role decides.
  const plan = { tasks: [{ ...values, id: 'task', role, expectedArtifacts: values.files && ['diff'] }] };
  const check = useVersionedQuery(
    queries.plans.check.queryOptions({ input: { repo, plan }, queryKey: ['taskCheck', repo] }),
    {
      version: json,
      debounceMs: 150,
    },
  );
  const found = scope.trim() ? groupFindings(check.data).tasks[0] : undefined;
  const errors = (found?.errors ?? []).filter(({ path }) => values.files || path !== 'expectedArtifacts');
  const formState = {
    values,
    errors,
    onChange: (change: Fields) => setJson(JSON.stringify(mergeFields(values, change))),
  };

  const add = useAction(async (start: boolean) => {
    const { planId } = await api.plans.add({ ...values, repo, scope, start, policy });
    setJson('');
    closeOverlay();
    navigate({ screen: 'lanes', repo, planId });
  });
  const disabled = !scope.trim() || (!check.isFetching && errors.length > 0);

  return (
    <Dialog
      title="Add a single task"
      description="It becomes a plan of its own, and goes through the same gates."
      onClose={closeOverlay}
      submit={{ label: 'Add and run', disabled, pending: add.pending, run: () => add.run(true) }}
      footer={
        <Button disabled={disabled} onClick={() => add.run(false)}>
          Add for later
        </Button>
      }
    >
      <PlanText name="scope" {...formState} errors={scope.trim() ? errors : []} />
      {found && found.likely.length > 0 && (
        <>
          <Notice tone="warning" title="This is likely a duplicate.">
            If you add it, it is blocked until you keep it, drop it or make it wait.
          </Notice>
          <DuplicatePairs planId="" scope={scope} matches={found.likely} />
        </>
      )}
      <div className="grid grid-cols-[3fr_2fr] gap-3">
        <RoleField
          roles={useRoles(repo).data}
          value={role}
          routing={found?.routing}
          error={findFieldError(errors, 'role') ?? findFieldError(errors, 'expectedArtifacts')}
          onChange={(next) => formState.onChange({ role: next })}
        />
        <AgentField agents={useAgentNames(repo)} {...formState} />
      </div>
      <div className="grid grid-cols-[3fr_2fr] gap-3">
        <PlanText name="files" {...formState} />
        <PlanText name="attachments" {...formState} />
      </div>
      <PlanText name="verify" {...formState} />
      <PolicyChoices offered={['approve']} policy={policy} onChange={setPolicy} />
    </Dialog>
  );
}
