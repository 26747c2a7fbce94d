import { CircleCheck, Copy, Layers } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatViolation } from '#shared/contracts/violations.ts';
import { pluralize } from '#shared/util/text.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Notice } from '#renderer/ui/states.tsx';
import { DuplicateChoices, DuplicatePairs, type DuplicateChoice } from '#renderer/entities/plan/DuplicateChoices.tsx';
import type { Overlap, TaskFindings } from './findings.ts';
import { changeTask, toText, toTextList } from './plan-edits.ts';
import type { Editor } from './use-editor.ts';

const MAX_OVERLAP_COUNT = 3;

const DECISION_TEXT = { keep: 'You keep both tasks.', wait: 'This task waits for the one that it duplicates.' };

interface NoticeProps {
  editor: Editor;
  found: TaskFindings;
}

function LikelyDuplicate({ editor, found }: NoticeProps): ReactNode {
  const { plan, tasks, selected, decisions } = editor;
  const planId = toText(plan.planId);
  const duplicateIds = found.likely.filter((match) => match.planId === planId).map(({ taskId }) => taskId);
  const [duplicateId] = duplicateIds;
  const chosen = decisions[found.decisionKey];

  function choose(choice: DuplicateChoice): void {
    if (choice === 'drop') return editor.remove(selected, duplicateId);
    editor.decideDuplicates({ [found.decisionKey]: choice });
    // Duplicated tasks are always earlier in the plan. Waiting for a task of another plan is arranged at launch.
    const present = toTextList(tasks[selected]?.dependsOn);
    const retainedIds = chosen === 'wait' ? present.filter((id) => !duplicateIds.includes(id)) : present;
    const dependsOn = choice === 'wait' ? [...new Set([...retainedIds, ...duplicateIds])] : retainedIds;
    editor.change(changeTask(plan, selected, { dependsOn: dependsOn.length ? dependsOn : undefined }));
  }

  useCommands('Draft', [
    { title: 'Duplicate: keep both', run: () => choose('keep') },
    { title: 'Duplicate: make this one wait', run: () => choose('wait') },
    { title: 'Duplicate: drop this one', run: () => choose('drop') },
  ]);

  return (
    <>
      {chosen ? (
        <Notice icon={CircleCheck}>{DECISION_TEXT[chosen]}</Notice>
      ) : (
        <Notice tone="warning" icon={Copy} title="This is likely a duplicate.">
          {duplicateIds.length < found.likely.length && 'Unless you decide now, it is blocked after the launch.'}
        </Notice>
      )}
      <DuplicateChoices
        key={found.decisionKey}
        planId={planId}
        scope={toText(tasks[selected]?.scope)}
        matches={found.likely}
        chosen={chosen}
        onChoose={choose}
      />
    </>
  );
}

function OverlapNotice({ editor, overlap }: { editor: Editor; overlap: Overlap }): ReactNode {
  const { other, globs, isSecond } = overlap;
  const consequence =
    editor.plan.onOverlap === 'reconcile'
      ? 'They run at once, and a conflict is returned to the role.'
      : `It runs ${isSecond ? 'after' : 'before'} that task.`;
  return (
    <Notice
      tone="info"
      icon={Layers}

      actions={
        <Button size="sm" aria-label={`Show ${other}`} onClick={() => editor.select(editor.findTaskIndex(other))}>
          Show
        </Button>
      }
    >
      <strong className="font-semibold">Overlaps {other}</strong> on{' '}
      <code className="text-xs">{[...new Set(globs)].join(' and ')}</code>. {consequence}
    </Notice>
  );
}

/** Shows the tasks whose descriptions match this task's. */
export function DuplicateNotices({ editor, found }: NoticeProps): ReactNode {
  const { likely, similar } = found;
  return (
    <>
      {likely.length > 0 && <LikelyDuplicate editor={editor} found={found} />}
      {similar.length > 0 && (
        <details className="text-xs">
          <summary className="text-muted">Similar to {pluralize(similar.length, 'other task')}</summary>
          <div className="mt-2 flex flex-col gap-2">
            <DuplicatePairs
              planId={toText(editor.plan.planId)}
              scope={toText(editor.tasks[editor.selected]?.scope)}
              matches={similar}
            />
          </div>
        </details>
      )}
    </>
  );
}

/** Shows the tasks whose `files` overlap this task's. */
export function OverlapNotices({ editor, found: { overlaps } }: NoticeProps): ReactNode {
  return (
    <>
      {overlaps.slice(0, MAX_OVERLAP_COUNT).map((overlap, index) => (
        <OverlapNotice key={index} editor={editor} overlap={overlap} />
      ))}
      {overlaps.length > MAX_OVERLAP_COUNT && (
        <p className="text-xs text-muted">It overlaps {pluralize(overlaps.length - MAX_OVERLAP_COUNT, 'more task')}.</p>
      )}
    </>
  );
}

export function WarningNotices({ found }: Pick<NoticeProps, 'found'>): ReactNode {
  return found.warnings.map((warning, index) => (
    <Notice key={index} tone="warning">
      {formatViolation(warning)}
    </Notice>
  ));
}
