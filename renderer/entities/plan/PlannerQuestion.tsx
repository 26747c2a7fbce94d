import type { ReactNode } from 'react';
import type { Draft } from '#shared/domain/planning.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { Markdown } from '#renderer/ui/Markdown.tsx';
import { useUnsent } from '#renderer/lib/store/preferences.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Field, Textarea } from '#renderer/ui/inputs.tsx';

interface QuestionProps {
  repo: string;
  draft: Draft;
  autoFocus?: boolean;
}

export function PlannerQuestion({ repo, draft, autoFocus }: QuestionProps): ReactNode {
  const [text, setText] = useUnsent(`answer ${repo} ${draft.id}`);
  const send = useAction(async () => {
    await api.drafts.answer({ repo, id: draft.id, text });
    setText('');
  });
  return (
    <form
      className="card flex flex-col gap-3 p-4"
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim()) void send.run();
      }}
    >
      <div>
        <p className="mb-1 text-xs font-medium text-muted">The planner asks</p>
        <Markdown text={draft.note ?? ''} />
      </div>
      <Field label="Your answer" hint="It becomes part of the goal, so every agent of the plan reads it.">
        <Textarea rows={3} autoFocus={autoFocus} value={text} onChange={(event) => setText(event.target.value)} />
      </Field>
      <Button
        type="submit"
        variant="primary"
        className="self-end"
        keys="$mod+Enter"
        disabled={!text.trim()}
        pending={send.pending}
      >
        Answer
      </Button>
    </form>
  );
}
