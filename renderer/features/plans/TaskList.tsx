import { clsx } from 'clsx';
import { ClipboardList, Plus, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { pluralize, getFirstLine } from '#shared/util/text.ts';
import { Button } from '#renderer/ui/Button.tsx';
import { VirtualList } from '#renderer/ui/VirtualList.tsx';
import { toText } from './plan-edits.ts';
import { ProblemIcons, listProblems } from './Problems.tsx';
import { OVERVIEW, type Editor } from './use-editor.ts';

function Row({ editor, index, children }: { editor: Editor; index: number; children: ReactNode }): ReactNode {
  const isSelected = index === editor.selected;
  return (
    <button
      type="button"
      aria-current={isSelected}
      className={clsx(
        'flex h-8 w-full shrink-0 items-center gap-2 px-4 text-left',
        isSelected ? 'bg-accent-soft' : 'hover:bg-hover',
      )}
      onClick={() => editor.select(index)}
    >
      {children}
    </button>
  );
}

export function TaskList({ editor, onAdd }: { editor: Editor; onAdd: () => void }): ReactNode {
  const { tasks, findings, undoRemoval } = editor;
  const longestId = tasks.reduce((longest, { id }) => Math.max(longest, toText(id).length), 0);
  return (
    <>
      <div className="flex h-10 shrink-0 items-center gap-1.5 border-b pr-2 pl-4">
        <h2 className="mr-auto font-medium">{pluralize(tasks.length, 'task')}</h2>
        {undoRemoval && (
          <Button variant="ghost" size="sm" icon={Undo2} keys="u" onClick={undoRemoval}>
            Undo the removal
          </Button>
        )}
        <Button size="sm" icon={Plus} keys="n" onClick={onAdd}>
          Add a task
        </Button>
      </div>
      <Row editor={editor} index={OVERVIEW}>
        <ClipboardList className="text-muted" />
        <span className="flex-1 font-medium">Plan overview</span>
        <ProblemIcons problems={listProblems(editor, OVERVIEW)} />
      </Row>
      {tasks.length === 0 && <p className="border-t p-4 text-muted">A plan needs at least one task. Add one.</p>}
      <VirtualList
        label="Tasks"
        items={tasks}
        getKey={(_, index) => index}
        rowHeight={32}
        activeIndex={editor.selected}
        className="border-t"
      >
        {({ id, scope, role }, index) => (
          <Row editor={editor} index={index}>
            <span
              style={{ width: `${longestId + 0.5}ch` }}
              className="max-w-[min(25%,10rem)] shrink-0 truncate font-mono text-xs text-muted"
            >
              {toText(id)}
            </span>
            <span className="min-w-0 flex-1 truncate">
              {getFirstLine(toText(scope)) || <span className="text-muted">Say what to do</span>}
            </span>
            <ProblemIcons problems={listProblems(editor, index)} />
            <span className="max-w-28 shrink-0 truncate text-xs text-muted">
              {findings.tasks[index]?.routing.role ?? toText(role)}
            </span>
          </Row>
        )}
      </VirtualList>
    </>
  );
}
