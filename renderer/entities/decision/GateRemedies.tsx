import { useState, type ReactNode } from 'react';
import { findBaselineFailure, isActionAvailable } from '#shared/domain/actions.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import { getLastAttempt } from '#shared/domain/task.ts';
import { formatLocation } from '#renderer/lib/text.ts';
import { usePlan } from '#renderer/lib/store/hooks.ts';
import { api } from '#renderer/lib/api/client.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Checkbox } from '#renderer/ui/inputs.tsx';
import { ActionDialog } from '#renderer/ui/ActionDialog.tsx';
import type { TaskDialogProps, TaskProps } from '#renderer/entities/task/task-props.ts';

type RemedyProps = TaskDialogProps & { gate: GateResult };

function WidenDialog({ repo, task, gate, onClose }: RemedyProps): ReactNode {
  const outOfScopePaths = (gate.findings ?? []).flatMap(({ path }) => path ?? []).join('\n');
  // Left as they are, the paths are widened by the engine, which knows that a name such as `[id].ts` is no glob.
  const parseFiles = (text: string): string[] | undefined =>
    text === outOfScopePaths.trim() ? undefined : text.split('\n').flatMap((line) => line.trim() || []);
  return (
    <ActionDialog
      title="Widen the scope"
      description="The task may then change these too, and its gates run again. No agent is called."
      label="Widen"
      field={{ label: 'Files to allow', hint: 'One path or glob per line.', initial: outOfScopePaths, mono: true }}
      run={(text) => api.tasks.widen({ repo, key: task.key, files: parseFiles(text) })}
      onClose={onClose}
    />
  );
}

function WaiveFindingsDialog({ repo, task, gate, onClose }: RemedyProps): ReactNode {
  const open = (gate.findings ?? []).flatMap(({ id, ...finding }) => (id && !finding.waived ? { ...finding, id } : []));
  const [findings, setFindings] = useState(open.length === 1 ? open.map(({ id }) => id) : []);
  return (
    <ActionDialog
      title="Waive a secret finding"
      description="Only for a value that is no real credential. The waiver is recorded, and the task then needs your explicit approval."
      label="Waive"
      danger
      disabled={findings.length === 0}
      field={{ label: 'Why it is not a secret' }}
      run={(reason) => api.tasks.waive({ repo, key: task.key, findings, reason })}
      onClose={onClose}
    >
      {open.map(({ id, ...finding }, index) => (
        <Checkbox
          key={index}
          className="wrap-anywhere"
          label={`${formatLocation(finding)}: ${finding.message}`}
          checked={findings.includes(id)}
          onChange={({ target }) =>
            setFindings(target.checked ? [...findings, id] : findings.filter((each) => each !== id))
          }
        />
      ))}
    </ActionDialog>
  );
}

function NarrowDialog({ repo, task, gate, onClose }: RemedyProps): ReactNode {
  return (
    <ActionDialog
      title={`Narrow the command of ${gate.name}`}
      description="Give a command that passes on the target. It is used for the rest of this plan."
      label="Use this command"
      field={{ label: 'Command', initial: gate.command, mono: true }}
      run={(command) => api.plans.narrow({ repo, planId: task.planId, gate: gate.name, command })}
      onClose={onClose}
    />
  );
}

function WaiveGateDialog({ repo, task, gate, onClose }: RemedyProps): ReactNode {
  return (
    <ActionDialog
      title={`Waive ${gate.name} for this plan`}
      description="It is not run again in this plan, and reads “not checked”. The waiver is recorded."
      label="Waive"
      danger
      field={{ label: 'Reason' }}
      run={(reason) => api.plans.waive({ repo, planId: task.planId, gate: gate.name, reason })}
      onClose={onClose}
    />
  );
}

/** The overrides for a failed gate that need no further attempt. Nothing is shown when there is none. */
export function GateRemedies(props: TaskProps): ReactNode {
  const [chosen, setChosen] = useState<string | null>(null);
  const { repo, task } = props;
  const plan = usePlan(repo, task.planId);
  const findFailedGate = (gateName: string): GateResult | undefined =>
    getLastAttempt(task)?.gates.find(({ name, status }) => name === gateName && status === 'failed');
  const baselineFailure = plan && findBaselineFailure(task, plan);
  const remedies = [
    {
      label: 'Widen the scope',
      gate: isActionAvailable(task, 'widen') && findFailedGate('scope'),
      Dialog: WidenDialog,
    },
    {
      label: 'Waive a finding',
      gate: isActionAvailable(task, 'waive') && findFailedGate('secrets'),
      Dialog: WaiveFindingsDialog,
    },
    { label: 'Narrow the command', gate: baselineFailure, Dialog: NarrowDialog },
    { label: 'Waive the gate', gate: baselineFailure, Dialog: WaiveGateDialog },
  ];
  return remedies.map(({ label, gate, Dialog }) => {
    return (
      gate && (
        <span key={label} className="flex">
          <Button variant="primary" onClick={() => setChosen(label)}>
            {label}
          </Button>
          {chosen === label && <Dialog {...props} gate={gate} onClose={() => setChosen(null)} />}
        </span>
      )
    );
  });
}
