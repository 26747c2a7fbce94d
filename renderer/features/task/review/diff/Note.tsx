import { MessageSquare, Pencil, Trash2 } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import type { FileDiff } from '#shared/api/changes.ts';
import { GATE_APPEARANCE } from '#renderer/ui/badges.tsx';
import { Button, IconButton } from '#renderer/ui/Button.tsx';
import { Textarea } from '#renderer/ui/inputs.tsx';
import { Notice } from '#renderer/ui/states.tsx';
import type { LineComment, LineLocation } from './comments.ts';
import { changeComment, changeNotes } from './review-store.ts';
import type { DiffNote } from './rows.ts';

/** An editor is mounted again whenever it scrolls back into view, and should take the focus only when opened. */
let opened: { id: string; from: Element | null } | null = null;

export function startComment(review: string, file: FileDiff, location: LineLocation & { quote: string }): void {
  const id = crypto.randomUUID();
  opened = { id, from: document.activeElement };
  const comment = { ...location, id, path: file.path, blob: file[`${location.side}Blob`], text: '', editing: true };
  changeNotes(review, ({ comments }) => ({ comments: [...comments, comment] }));
}

function CommentEditor({ comment, review }: { comment: LineComment; review: string }): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const opener = useRef<Element | null>(null);
  useEffect(() => {
    if (opened?.id !== comment.id) return;
    opener.current = opened.from;
    opened = null;
    field.current?.focus();
  }, [comment.id]);

  function close(shouldSave: boolean): void {
    const text = shouldSave && comment.text.trim() ? comment.text : comment.savedText;
    changeComment(review, comment.id, text === undefined ? null : { text, editing: false, savedText: undefined });
    if (opener.current instanceof HTMLElement) opener.current.focus({ preventScroll: true });
  }

  return (
    <form
      className="card flex flex-col gap-2 p-2"
      onSubmit={(event) => {
        event.preventDefault();
        close(true);
      }}
      onKeyDown={(event) => event.key === 'Escape' && close(true)}
    >
      <Textarea
        ref={field}
        aria-label={`Comment on line ${comment.line}`}
        placeholder="What should change here?"
        value={comment.text}
        onChange={(event) => changeComment(review, comment.id, { text: event.target.value })}
      />
      <div className="flex items-center gap-2">
        <span className="mr-auto text-xs text-muted">Sent when you request changes</span>
        <Button variant="ghost" onClick={() => close(false)}>
          Discard
        </Button>
        <Button type="submit" variant="primary" keys="$mod+Enter">
          Add comment
        </Button>
      </div>
    </form>
  );
}

function SavedComment({
  comment,
  review,
  loose,
}: {
  comment: LineComment;
  review: string;
  loose?: boolean;
}): ReactNode {
  function edit(): void {
    opened = { id: comment.id, from: null };
    changeComment(review, comment.id, { editing: true, savedText: comment.text });
  }
  return (
    <div className="card flex items-start gap-2 py-1 pr-1 pl-3">
      <MessageSquare className="mt-[7px] text-accent" />
      <div className="min-w-0 flex-1 py-1 wrap-anywhere whitespace-pre-wrap">
        {loose && (
          <p className="truncate text-xs text-muted">
            On line {comment.line} of another view or version: <code>{comment.quote}</code>
          </p>
        )}
        {comment.text}
      </div>
      <IconButton label="Edit comment" icon={Pencil} onClick={edit} />
      <IconButton label="Delete comment" icon={Trash2} onClick={() => changeComment(review, comment.id, null)} />
    </div>
  );
}

/** A `loose` note is not under its line, so it says which line it means. */
export function Note({ note, review, loose }: { note: DiffNote; review: string; loose?: boolean }): ReactNode {
  if (note.kind === 'comment') {
    const Comment = note.comment.editing ? CommentEditor : SavedComment;
    return <Comment comment={note.comment} review={review} loose={loose} />;
  }
  const { finding, gate } = note;
  const { tone, icon } = GATE_APPEARANCE[finding.waived ? 'not_checked' : gate.status];
  return (
    <Notice tone={tone} icon={icon} title={finding.waived ? `${gate.name}, waived` : gate.name}>
      {loose && finding.line !== undefined && `Line ${finding.line}: `}
      {finding.message}
    </Notice>
  );
}
