import { SendHorizontal } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { isActionAvailable } from '#shared/domain/actions.ts';
import { getLastAttempt } from '#shared/domain/task.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { useActivity } from '#renderer/lib/store/hooks.ts';
import { useUnsent } from '#renderer/lib/store/preferences.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Textarea } from '#renderer/ui/inputs.tsx';
import { Transcript } from '#renderer/entities/record/Transcript.tsx';
import type { TaskProps } from '#renderer/entities/task/task-props.ts';

function FollowUp({ repo, task }: TaskProps): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useUnsent(`follow-up ${repo} ${task.key}`);
  const send = useAction(async () => {
    await api.tasks.followUp({ repo, key: task.key, text });
    setText('');
  });
  useCommands('Task', [{ title: 'Send the agent a follow-up', keys: 'm', run: () => field.current?.focus() }]);
  return (
    <form
      className="flex shrink-0 items-end gap-2 border-t px-[max(1rem,50%-27rem)] py-3"
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim()) void send.run();
      }}
    >
      <Textarea
        ref={field}
        aria-label="Follow-up"
        placeholder="Tell the agent something. It stops, reads it and continues."
        rows={1}
        className="flex-1"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <Button type="submit" icon={SendHorizontal} keys="$mod+Enter" pending={send.pending} disabled={!text.trim()}>
        Send
      </Button>
    </form>
  );
}

/** Apart, since the activity changes many times a second. */
function LiveTranscript({ repo, task, record, live }: TaskProps & { record: string; live: boolean }): ReactNode {
  const activity = useActivity(repo, task.key);
  return <Transcript key={record} repo={repo} record={record} liveVersion={live ? activity : undefined} />;
}

export function TranscriptTab({ record, ...props }: TaskProps & { record: string }): ReactNode {
  const live = isActionAvailable(props.task, 'followUp') && getLastAttempt(props.task)?.record === record;
  return (
    <>
      <LiveTranscript {...props} record={record} live={live} />
      {live && !props.task.request && <FollowUp {...props} />}
    </>
  );
}
