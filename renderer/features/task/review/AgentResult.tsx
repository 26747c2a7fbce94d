import { clsx } from 'clsx';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import type { Attempt } from '#shared/domain/task.ts';
import { queries, useVersionedQuery } from '#renderer/lib/api/queries.ts';
import type { TaskProps } from '#renderer/entities/task/task-props.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Badge } from '#renderer/ui/badges.tsx';
import { Notice } from '#renderer/ui/states.tsx';

const Markdown = lazy(async () => ({ default: (await import('#renderer/ui/Markdown.tsx')).Markdown }));

const isLong = (text: string): boolean => text.length > 900 || text.split('\n').length > 12;

/** What the agent said of its own work. A report is all that a read-only task delivers, so that is never folded. */
export function AgentResult({ repo, task, attempt }: TaskProps & { attempt: Attempt }): ReactNode {
  const { record, result, resultViolations, failure } = attempt;
  const input = { repo, id: record, part: 'report' } as const;
  const report = useVersionedQuery(queries.records.text.queryOptions({ input }), { version: attempt.endedAt });
  const [whole, setWhole] = useState(task.readOnly);
  const text = report.data || result?.summary || '';
  const folded = !whole && isLong(text);
  const { acceptance = [] } = task.spec;
  return (
    <section aria-label="Agent result" className="card min-w-0">
      <div className="flex h-9 items-center gap-2 border-b px-3">
        <h2 className="mr-auto truncate font-semibold">
          {attempt.candidate?.source === 'manual' ? 'Done manually' : 'Agent result'}
        </h2>
        {result && <Badge tone={result.status === 'completed' ? 'neutral' : 'danger'}>reports {result.status}</Badge>}
      </div>
      <div className="flex flex-col items-start gap-2 p-3 *:max-w-full">
        {[...(failure ? [failure] : resultViolations), ...(report.error ? [report.error.message] : [])].map(
          (problem, index) => (
            <Notice key={index} tone="danger">
              {problem}
            </Notice>
          ),
        )}
        <div inert={folded} className={clsx('w-full', folded && 'max-h-44 overflow-hidden mask-b-from-70%')}>
          <Suspense fallback={<p className="line-clamp-6 wrap-anywhere whitespace-pre-line">{text.slice(0, 900)}</p>}>
            {text ? <Markdown text={text} /> : <p className="text-muted">Nothing.</p>}
          </Suspense>
        </div>
        {isLong(text) && !task.readOnly && (
          <Button size="sm" onClick={() => setWhole(!whole)}>
            {whole ? 'Show less' : 'Read the whole report'}
          </Button>
        )}
      </div>
      {acceptance.length > 0 && (
        <div className="border-t p-3">
          <h3 className="text-xs font-medium text-muted">Acceptance criteria</h3>
          <ul className="mt-1 list-disc pl-4 wrap-anywhere">
            {acceptance.map((sentence, index) => (
              <li key={index}>{sentence}</li>
            ))}
          </ul>
        </div>
      )}
    </section>
  );
}
