import { clsx } from 'clsx';
import { Check, ChevronDown, ChevronRight, MessageSquare } from 'lucide-react';
import { memo, useMemo, useState, type ReactNode } from 'react';
import { Input } from '#renderer/ui/inputs.tsx';
import { VirtualList } from '#renderer/ui/VirtualList.tsx';
import { FileStatusIcon } from './FileHeader.tsx';
import { buildTreeRows } from './tree-rows.ts';
import type { ShownFile } from './use-files.ts';
import { escapeInvisible } from '#renderer/lib/text.ts';

interface FileTreeProps {
  files: readonly ShownFile[];
  current: number;
  onChoose: (file: number) => void;
}

export const FileTree = memo(function FileTree({ files, current, onChoose }: FileTreeProps): ReactNode {
  const [filter, setFilter] = useState('');
  const [closed, setClosed] = useState<readonly string[]>([]);
  const rows = useMemo(() => {
    const paths = files.map(({ file }, index) => [index, file.path] as const);
    const matching = paths.filter(([, path]) => path.toLowerCase().includes(filter.toLowerCase()));
    return buildTreeRows(new Map(matching), new Set(filter ? [] : closed));
  }, [files, filter, closed]);

  function toggle(path: string): void {
    setClosed(closed.includes(path) ? closed.filter((other) => other !== path) : [...closed, path]);
  }

  return (
    <nav
      aria-label="Changed files"
      className="sticky top-10 flex max-h-[calc(100cqh-3rem)] w-48 shrink-0 flex-col gap-1.5 xl:w-64 2xl:w-80"
    >
      <Input
        type="search"
        aria-label="Filter files"
        placeholder="Filter files"
        className="shrink-0"
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
      />
      {rows.length === 0 && <p className="p-2 text-muted">No path has that text.</p>}
      <VirtualList
        label="Files"
        items={rows}
        getKey={({ path }) => path}
        rowHeight={26}
        activeIndex={rows.findIndex((row) => row.file === current)}
      >
        {({ path, name, depth, file }) => {
          const shown = file === null ? undefined : files[file];
          return (
            <button
              type="button"
              title={path}
              aria-current={file === current}
              aria-expanded={shown ? undefined : !closed.includes(path)}
              className="flex h-6.5 w-full items-center gap-1.5 rounded-md pr-1.5 text-left hover:bg-hover aria-[current=true]:bg-hover"
              style={{ paddingLeft: 6 + Math.min(depth, 8) * 10 }}
              onClick={() => (file === null ? toggle(path) : onChoose(file))}
            >
              {shown && <FileStatusIcon status={shown.file.status} />}
              {!shown && (closed.includes(path) ? <ChevronRight /> : <ChevronDown className="text-muted" />)}
              <span className={clsx('flex-1 truncate', (!shown || shown.viewed) && 'text-muted')}>
                {escapeInvisible(name)}
              </span>
              {Boolean(shown?.notes.length) && (
                <MessageSquare role="img" aria-label="has notes" className="text-accent" />
              )}
              {shown?.viewed && <Check role="img" aria-label="viewed" className="text-success" />}
            </button>
          );
        }}
      </VirtualList>
    </nav>
  );
});
