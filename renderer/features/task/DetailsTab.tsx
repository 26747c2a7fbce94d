import type { ReactNode } from 'react';
import { queries, useVersionedQuery } from '#renderer/lib/api/queries.ts';
import { Page, Section } from '#renderer/ui/Page.tsx';
import { formatDateTime } from '#renderer/lib/format.ts';
import { Loaded } from '#renderer/ui/states.tsx';
import { TaskLinks } from '#renderer/entities/task/TaskLinks.tsx';
import type { TaskProps } from '#renderer/entities/task/task-props.ts';

function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  if (!children) return null;
  return (
    <>
      <dt className="text-muted">{name}</dt>
      <dd className="wrap-anywhere whitespace-pre-wrap">{children}</dd>
    </>
  );
}

function History({ repo, task }: TaskProps): ReactNode {
  const input = { repo, key: task.key };
  const history = useVersionedQuery(queries.trace.search.queryOptions({ input }), { version: task });
  return (
    <Loaded query={history}>
      {(entries) => (
        <ol className="flex flex-col gap-1.5">
          {entries.map(({ seq, at, message }) => (
            <li key={seq} className="flex items-baseline gap-4">
              <span className="w-40 shrink-0 text-xs text-muted tabular-nums">{formatDateTime(at)}</span>
              <span className="min-w-0 wrap-anywhere">{message}</span>
            </li>
          ))}
        </ol>
      )}
    </Loaded>
  );
}

export function DetailsTab({ repo, task }: TaskProps): ReactNode {
  const { scope, acceptance, verify, deadline, attachments } = task.spec;
  const code = (text?: string | null): ReactNode => text && <code className="text-xs">{text}</code>;
  return (
    <Page>
      <Section title="Assignment">
        <p tabIndex={0} className="max-h-96 overflow-y-auto wrap-anywhere whitespace-pre-wrap">
          {scope}
        </p>
        <dl className="grid grid-cols-[10rem_1fr] gap-x-4 gap-y-1.5">
          <Fact name="Role">{task.role}</Fact>
          <Fact name="Why that role">{task.routing.reason}</Fact>
          <Fact name="May change">{task.readOnly ? 'Nothing' : (code(task.files?.join('\n')) ?? 'Any file')}</Fact>
          <Fact name="Accepted when">{acceptance?.join('\n')}</Fact>
          <Fact name="Verify command">{code(verify)}</Fact>
          <Fact name="Deadline">{deadline}</Fact>
          <Fact name="Attachments">{code(attachments?.join('\n'))}</Fact>
          <Fact name="Depends on">{task.dependsOn.length > 0 && <TaskLinks repo={repo} keys={task.dependsOn} />}</Fact>
          <Fact name="Runs after">{task.after.length > 0 && <TaskLinks repo={repo} keys={task.after} />}</Fact>
          <Fact name="Waivers">{task.waivers.map(({ gate, reason }) => `${gate}: ${reason}`).join('\n')}</Fact>
          <Fact name="Workspace">{code(task.workspace)}</Fact>
          <Fact name="Commit">{code(task.mergedCommit)}</Fact>
        </dl>
      </Section>
      <Section title="History" description="The latest first.">
        <History repo={repo} task={task} />
      </Section>
    </Page>
  );
}
