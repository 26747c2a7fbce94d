import { PanelLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { pluralize } from '#shared/util/text.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { Segmented } from '#renderer/ui/Tabs.tsx';
import { useReviewStore, type Layout } from './review-store.ts';
import { LineCounts } from './FileHeader.tsx';
import type { ShownFile } from './use-files.ts';

const LAYOUTS = [
  { value: 'unified', label: 'Unified' },
  { value: 'split', label: 'Split' },
] as const;

const setLayout = (layout: Layout): unknown => useReviewStore.setState({ layout });
const toggleTree = (): unknown => useReviewStore.setState(({ treeShown }) => ({ treeShown: !treeShown }));

export function DiffToolbar({ files, children }: { files: readonly ShownFile[]; children?: ReactNode }): ReactNode {
  const layout = useReviewStore((store) => store.layout);
  const sum = (field: 'added' | 'deleted'): number => files.reduce((total, { file }) => total + file[field], 0);
  useCommands('Diff', [
    {
      title: 'Switch between unified and split',
      keys: 's',
      run: () => setLayout(layout === 'split' ? 'unified' : 'split'),
    },
    { title: 'Show or hide the file tree', keys: 'b', run: toggleTree },
  ]);
  return (
    <div className="sticky top-0 z-20 flex h-10 items-center gap-3 bg-surface px-4">
      <IconButton label="Show or hide the file tree" icon={PanelLeft} keys="b" className="-mr-2" onClick={toggleTree} />
      <h2 className="font-semibold whitespace-nowrap">{pluralize(files.length, 'file')} changed</h2>
      <LineCounts added={sum('added')} deleted={sum('deleted')} />
      <span className="mr-auto truncate text-xs text-muted">
        {files.filter(({ viewed }) => viewed).length} of {files.length} viewed
      </span>
      {children}
      <Segmented label="Layout" value={layout} onChange={setLayout} options={LAYOUTS} />
    </div>
  );
}
