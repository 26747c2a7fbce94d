import { useQuery } from '@tanstack/react-query';
import { BrushCleaning } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import type { DiskUse } from '#shared/api/settings.ts';
import { pluralize } from '#shared/util/text.ts';
import { queries } from '#renderer/lib/api/queries.ts';
import { api } from '#renderer/lib/api/client.ts';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { Section } from '#renderer/ui/Page.tsx';
import { Loaded } from '#renderer/ui/states.tsx';
import prettyBytes from 'pretty-bytes';

const getTotalBytes = (use: DiskUse): number => use.workspaceBytes + use.recordBytes + use.journalBytes;

function Breakdown({ use }: { use: DiskUse }): ReactNode {
  const parts = [
    {
      name: 'Workspaces',
      fill: 'bg-accent',
      bytes: use.workspaceBytes,
      detail: `${pluralize(use.workspaces, 'checkout')}, retained so that the next task starts at once`,
    },
    { name: 'Records', fill: 'bg-success', bytes: use.recordBytes, detail: 'Prompts, transcripts and gate output' },
    {
      name: 'History',
      fill: 'bg-warning',
      bytes: use.journalBytes,
      detail: 'The journal, and its index for searching',
    },
  ];
  return (
    <div className="card flex flex-col gap-3 p-4">
      <p className="text-muted">
        <strong className="text-xl font-semibold text-ink">{prettyBytes(getTotalBytes(use))}</strong> in all
      </p>
      <div className="flex h-2 gap-px overflow-hidden rounded-full bg-hover">
        {parts.map(({ name, fill, bytes }) => (
          <div key={name} className={fill} style={{ flexGrow: bytes }} />
        ))}
      </div>
      <ul className="flex flex-col gap-2">
        {parts.map(({ name, fill, bytes, detail }) => (
          <li key={name} className="flex items-center gap-2">
            <span className={`size-2 rounded-full ${fill}`} />
            <span className="w-24 font-medium">{name}</span>
            <span className="flex-1 text-muted">{detail}</span>
            <span className="tabular-nums">{prettyBytes(bytes)}</span>
          </li>
        ))}
      </ul>
      {use.keptRefs > 0 && (
        <p className="border-t pt-3 text-xs text-muted">
          Git also stores {pluralize(use.keptRefs, 'ref')} to the work of attempts.
        </p>
      )}
    </div>
  );
}

export function Disk({ repo }: { repo: string }): ReactNode {
  const use = useQuery(queries.disk.getUsage.queryOptions({ input: { repo } }));
  const free = useAction(async () => {
    const { before, after } = await api.disk.free({ repo });
    const freed = getTotalBytes(before) - getTotalBytes(after);
    toast.success(freed > 0 ? `Freed ${prettyBytes(freed)}` : 'There was nothing to free');
    void use.refetch();
  });
  useCommands('Settings', [{ title: 'Free disk space', run: free.run }]);
  return (
    <Section
      title="Disk"
      description="Freeing removes idle workspaces and what merged tasks left. Unmerged work stays."
      actions={
        <Button icon={BrushCleaning} pending={free.pending} onClick={free.run}>
          Free disk space
        </Button>
      }
    >
      <Loaded query={use} label="Measuring…">
        {(measured) => <Breakdown use={measured} />}
      </Loaded>
    </Section>
  );
}
