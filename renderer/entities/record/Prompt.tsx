import { Copy, FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import { queries, useVersionedQuery } from '#renderer/lib/api/queries.ts';
import { PlainText } from '#renderer/ui/PlainText.tsx';
import { Button } from '#renderer/ui/Button.tsx';
import { copyText } from '#renderer/lib/files.ts';
import { EmptyState, Loaded } from '#renderer/ui/states.tsx';

/** Fills a flex column. The prompt is stored just after its attempt starts; a new `version` refetches it. */
export function Prompt({ repo, record, version }: { repo: string; record: string; version?: unknown }): ReactNode {
  const input = { repo, id: record, part: 'prompt' } as const;
  const prompt = useVersionedQuery(queries.records.text.queryOptions({ input }), { version });
  return (
    <Loaded query={prompt}>
      {(text) =>
        text ? (
          <>
            <div className="flex h-10 shrink-0 items-center justify-between border-b px-[max(1rem,50%-27rem)] text-xs text-muted">
              Exactly what the agent was sent, with any secret masked.
              <Button size="sm" icon={Copy} onClick={() => copyText(text)}>
                Copy
              </Button>
            </div>
            <PlainText label="Prompt" text={text} className="px-[max(1rem,50%-27rem)] py-3" />
          </>
        ) : (
          <EmptyState icon={FileText} title="No prompt">
            No agent has been sent one for this attempt.
          </EmptyState>
        )
      }
    </Loaded>
  );
}
