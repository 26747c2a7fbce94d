import { useQuery } from '@tanstack/react-query';
import { Copy, Download } from 'lucide-react';
import { lazy, Suspense, type ReactNode } from 'react';
import { queries } from '#renderer/lib/api/queries.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Dialog } from '#renderer/ui/Dialog.tsx';
import { copyText, downloadFile } from '#renderer/lib/files.ts';
import { Loaded, Loading } from '#renderer/ui/states.tsx';

const Markdown = lazy(async () => ({ default: (await import('#renderer/ui/Markdown.tsx')).Markdown }));

export function ReportDialog({
  repo,
  planId,
  onClose,
}: {
  repo: string;
  planId: string;
  onClose: () => void;
}): ReactNode {
  const report = useQuery(queries.plans.report.queryOptions({ input: { repo, planId } }));
  const markdown = report.data?.markdown ?? '';
  const footer = (
    <>
      <Button icon={Copy} disabled={!markdown} onClick={() => copyText(markdown)}>
        Copy as Markdown
      </Button>
      <Button icon={Download} disabled={!markdown} onClick={() => downloadFile(`${planId}-report.md`, markdown)}>
        Download
      </Button>
    </>
  );
  return (
    <Dialog title="Report" wide onClose={onClose} footer={footer}>
      <Suspense fallback={<Loading />}>
        <Loaded query={report}>{() => <Markdown text={markdown} />}</Loaded>
      </Suspense>
    </Dialog>
  );
}
