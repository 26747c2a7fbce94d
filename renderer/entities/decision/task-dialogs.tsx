import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import { formatTaskName } from '#shared/domain/scheduler.ts';
import { listOpenDependents } from '#shared/domain/task-graph.ts';
import { getLastAttempt } from '#shared/domain/task.ts';
import { getFirstLine, pluralize } from '#shared/util/text.ts';
import { useRoles, useSettings } from '#renderer/entities/settings/use-settings.ts';
import { notifyIfPaused } from '#renderer/entities/plan/paused-notice.ts';
import { api } from '#renderer/lib/api/client.ts';
import { navigate } from '#renderer/lib/route.ts';
import { useRepo } from '#renderer/lib/store/hooks.ts';
import { ChoiceSelect } from '#renderer/ui/ChoiceSelect.tsx';
import { Field, Input } from '#renderer/ui/inputs.tsx';
import { ActionDialog } from '#renderer/ui/ActionDialog.tsx';
import type { TaskDialogProps, TaskProps } from '#renderer/entities/task/task-props.ts';
import { cancelTask } from './cancellation.ts';

/** Lists the tasks that are blocked when `task` is rejected or cancelled. */
function Dependents({ repo, task }: TaskProps): ReactNode {
  const dependents = useRepo(repo, ({ tasks }) => listOpenDependents(tasks, task));
  if (dependents.length === 0) return <p className="text-muted">No other task depends on it.</p>;
  return (
    <div>
      <p className="mb-1.5 font-medium">This blocks {pluralize(dependents.length, 'task')}:</p>
      <ul
        aria-label="Tasks that will be blocked"
        tabIndex={0}
        className="max-h-48 divide-y overflow-y-auto rounded-lg border"
      >
        {dependents.map((dependent) => (
          <li key={dependent.key} className="flex h-8 items-center gap-3 px-3">
            <span className="w-32 truncate text-xs text-muted">{formatTaskName(task, dependent)}</span>
            <span className="flex-1 truncate">{getFirstLine(dependent.spec.scope)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function RejectDialog({ repo, task, onClose }: TaskDialogProps): ReactNode {
  return (
    <ActionDialog
      title={`Reject ${task.id}?`}
      description="Its change will not be merged. Its attempts are retained."
      label="Reject"
      danger
      field={{ label: 'Reason', hint: 'Optional. It goes in the trace.', optional: true }}
      run={(reason) => api.tasks.reject({ repo, key: task.key, reason: reason || undefined })}
      onClose={onClose}
    >
      <Dependents repo={repo} task={task} />
    </ActionDialog>
  );
}

export function CancelDialog({ repo, task, onClose }: TaskDialogProps): ReactNode {
  return (
    <ActionDialog
      title={`Cancel ${task.id}?`}
      description="Its agent is stopped. Its work is retained, and you can restore it later."
      label="Cancel the task"
      danger
      run={() => cancelTask({ repo, task })}
      onClose={onClose}
    >
      <Dependents repo={repo} task={task} />
    </ActionDialog>
  );
}

export function UndoDialog({ repo, task, onClose }: TaskDialogProps): ReactNode {
  async function undo(): Promise<void> {
    const revert = await api.tasks.undo({ repo, key: task.key });
    const action = { label: 'Open', onClick: () => navigate({ screen: 'task', repo, taskKey: revert.key }) };
    toast.success(`${revert.id} reverts it`, { action });
  }
  return (
    <ActionDialog
      title={`Undo ${task.id}?`}
      description="A new task reverts its change, and is merged once its gates pass."
      label="Undo"
      danger
      run={undo}
      onClose={onClose}
    />
  );
}

export function TakeOverDialog({ repo, task, onClose }: TaskDialogProps): ReactNode {
  return (
    <ActionDialog
      title={`Take over ${task.id}?`}
      description="Any agent at work on it is stopped, and its workspace is left to you. When you hand it back, the gates run on what you left."
      label="Take over"
      run={() => api.tasks.takeOver({ repo, key: task.key })}
      onClose={onClose}
    />
  );
}

export function RerouteDialog({ repo, task, onClose }: TaskDialogProps): ReactNode {
  const roles = useRoles(repo);
  const [role, setRole] = useState(task.role);
  const eligibleRoles = roles.data?.filter(({ readOnly }) => task.readOnly || !readOnly) ?? [];
  return (
    <ActionDialog
      title={`Change the role of ${task.id}`}
      description={task.routing.reason}
      label="Change the role"
      disabled={role === task.role}
      run={() => api.tasks.reroute({ repo, key: task.key, role })}
      onClose={onClose}
    >
      <Field
        label="Role"
        error={roles.error?.message}
        hint={eligibleRoles.find(({ name }) => name === role)?.description}
      >
        <ChoiceSelect
          value={role}
          choices={eligibleRoles.map(({ name }) => name)}
          onChange={(name) => name && setRole(name)}
        />
      </Field>
    </ActionDialog>
  );
}

export function SwitchDialog({ repo, task, onClose }: TaskDialogProps): ReactNode {
  const settings = useSettings(repo);
  const agents = settings.data?.effective.agents ?? {};
  const [agent, setAgent] = useState<string>();
  const [model, setModel] = useState('');
  const last = getLastAttempt(task)?.agent;
  return (
    <ActionDialog
      title="Switch agent or model"
      description="The next attempt continues from the files that the last one left."
      label="Retry"
      disabled={!agent && !model.trim()}
      run={() =>
        notifyIfPaused(repo, api.tasks.retry({ repo, key: task.key, agent, model: model.trim() || undefined }))
      }
      onClose={onClose}
    >
      <Field label="Agent" error={settings.error?.message} hint="Add others in Settings.">
        <ChoiceSelect value={agent} choices={Object.keys(agents)} none="The same agent" onChange={setAgent} />
      </Field>
      <Field label="Model">
        <Input
          placeholder={agents[agent ?? last ?? '']?.model ?? 'The agent’s default'}
          value={model}
          onChange={(event) => setModel(event.target.value)}
        />
      </Field>
    </ActionDialog>
  );
}
