import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChangeView, FileDiff } from '#shared/api/changes.ts';
import { notifyIfPaused } from '#renderer/entities/plan/paused-notice.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import type { TaskDialogProps } from '#renderer/entities/task/task-props.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { Field, Textarea } from '#renderer/ui/inputs.tsx';
import { toReviewComment, type LineComment } from './diff/comments.ts';
import { formatLocation } from '#renderer/lib/text.ts';
import { changeComment, changeNotes, getReviewId, useNotes } from './diff/review-store.ts';

type ReviseProps = TaskDialogProps & { view: ChangeView; onSent: () => void };

/** Returns files by path. A commented file may be missing from the range on screen, so both ranges are searched. */
async function listCommentedFiles(
  { repo, task, view }: ReviseProps,
  comments: readonly LineComment[],
): Promise<Map<string, FileDiff>> {
  const files = new Map(view.files.map((file) => [file.path, file]));
  for (const sinceSeen of task.seen ? [false, true] : []) {
    if (comments.every(({ path }) => files.has(path))) break;
    for (const file of (await api.changes.view({ repo, key: task.key, sinceSeen })).files) files.set(file.path, file);
  }
  return files;
}

export function ReviseDialog(props: ReviseProps): ReactNode {
  const { repo, task, onSent, onClose } = props;
  const review = getReviewId(repo, task.key);
  const summary = useNotes(review, 'summary');
  const onLines = useNotes(review, 'comments').filter(({ text }) => text.trim());
  const send = useAction(async () => {
    const files = await listCommentedFiles(props, onLines);
    const comments = [
      ...(summary.trim() ? [{ text: summary.trim() }] : []),
      ...onLines.map((comment) => toReviewComment(comment, files.get(comment.path))),
    ];
    await notifyIfPaused(repo, api.tasks.revise({ repo, key: task.key, comments }));
    changeNotes(review, () => ({ comments: [], summary: '' }));
    onClose();
    onSent();
  });
  return (
    <Dialog
      title="Request changes"
      description={`${task.role} gets your comments and continues from this change. The gates then run again.`}
      submit={{ label: 'Send back', disabled: !summary.trim() && onLines.length === 0, ...send }}
      onClose={onClose}
    >
      <Field
        label="On the whole change"
        hint={onLines.length === 0 && 'To comment on a line, click its number in the diff.'}
      >
        <Textarea
          rows={3}
          value={summary}
          onChange={({ target }) => changeNotes(review, () => ({ summary: target.value }))}
        />
      </Field>
      {onLines.length > 0 && (
        <ul aria-label="Comments on lines" className="divide-y rounded-lg border">
          {onLines.map(({ id, path, line, text }) => (
            <li key={id} className="flex items-start gap-2 py-1.5 pr-1 pl-3">
              <div className="min-w-0 flex-1 wrap-anywhere">
                <p className="font-mono text-xs text-muted">{formatLocation({ path, line })}</p>
                <p className="whitespace-pre-wrap">{text}</p>
              </div>
              <Button
                variant="ghost"
                size="icon"
                icon={Trash2}
                aria-label="Delete comment"
                onClick={() => changeComment(review, id, null)}
              />
            </li>
          ))}
        </ul>
      )}
    </Dialog>
  );
}
