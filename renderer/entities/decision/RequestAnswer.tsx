import { Check, KeyRound, MessageCircleQuestion, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { getRequestId, type AgentAnswer } from '#shared/domain/agent.ts';
import { getLastAttempt } from '#shared/domain/task.ts';
import { notifyIfPaused } from '#renderer/entities/plan/paused-notice.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { escapeInvisible } from '#renderer/lib/text.ts';
import { PlainText } from '#renderer/ui/PlainText.tsx';
import { useUnsent } from '#renderer/lib/store/preferences.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Textarea } from '#renderer/ui/inputs.tsx';
import type { TaskProps } from '#renderer/entities/task/task-props.ts';

/** An agent's question or permission request, whether the agent still waits or its task was blocked. */
export function RequestAnswer({ repo, task }: TaskProps): ReactNode {
  const [text, setText] = useUnsent(`answer ${repo} ${task.key}`);
  const answer = useAction(async (given: AgentAnswer) => {
    if (!task.request) return;
    await notifyIfPaused(
      repo,
      api.tasks.answer({ repo, key: task.key, requestId: getRequestId(task.request), ...given }),
    );
    setText('');
  });
  const isPermission = task.request?.kind === 'permission';
  const allow = (): unknown => answer.run({ allow: true });
  const deny = (): unknown => answer.run({ allow: false });
  useCommands('Task', [
    { title: 'Allow what the agent asks for', keys: 'Shift+Y', disabled: !isPermission, run: allow },
    { title: 'Deny what the agent asks for', keys: 'Shift+N', disabled: !isPermission, run: deny },
  ]);
  if (!task.request) return null;

  const Icon = isPermission ? KeyRound : MessageCircleQuestion;
  return (
    <form
      aria-label="The agent’s request"
      className="card flex flex-col gap-2.5 p-3"
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim()) void answer.run({ text });
      }}
    >
      <h2 className="flex items-center gap-2 font-semibold">
        <Icon className="text-accent" />
        {getLastAttempt(task)?.agent ?? 'The agent'} {isPermission ? 'asks for permission' : 'has a question'}
      </h2>
      {isPermission ? (
        <>
          <PlainText
            label="Request"
            text={task.request.text.split('\n').map(escapeInvisible).join('\n')}
            className="max-h-40 rounded-md bg-hover px-3 py-2"
          />
          <div className="flex gap-2">
            <Button variant="primary" icon={Check} keys="Shift+Y" onClick={allow}>
              Allow
            </Button>
            <Button icon={X} keys="Shift+N" onClick={deny}>
              Deny
            </Button>
          </div>
        </>
      ) : (
        <>
          <p className="wrap-anywhere whitespace-pre-wrap">{task.request.text}</p>
          <div className="flex flex-wrap gap-2 empty:hidden">
            {task.request.choices?.map((choice, index) => (
              <Button key={index} title={choice} className="max-w-full" onClick={() => answer.run({ text: choice })}>
                <span className="truncate">{choice}</span>
              </Button>
            ))}
          </div>
          <div className="flex items-end gap-2">
            <Textarea
              aria-label="Your answer"
              placeholder="Your answer"
              rows={1}
              className="flex-1"
              value={text}
              onChange={(event) => setText(event.target.value)}
            />
            <Button type="submit" variant="primary" keys="$mod+Enter" pending={answer.pending} disabled={!text.trim()}>
              Answer
            </Button>
          </div>
        </>
      )}
    </form>
  );
}
