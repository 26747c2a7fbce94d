import { Trash2 } from 'lucide-react';
import { useDeferredValue, useEffect, useRef, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import type { Draft } from '#shared/domain/planning.ts';
import { useRoles } from '#renderer/entities/settings/use-settings.ts';
import { createListCommands, createMoveCommand } from '#renderer/lib/commands/selection.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { useAgentNames } from '#renderer/entities/settings/use-settings.ts';
import { IconButton } from '#renderer/ui/Button.tsx';
import { Notice } from '#renderer/ui/states.tsx';
import { DependencyGraph } from './DependencyGraph.tsx';
import { DraftHeader } from './DraftHeader.tsx';
import { PlanForm } from './PlanForm.tsx';
import { listAllProblems } from './Problems.tsx';
import { TaskForm } from './TaskForm.tsx';
import { TaskList } from './TaskList.tsx';
import { addTask, toText } from './plan-edits.ts';
import { OVERVIEW, useEditor } from './use-editor.ts';

interface EditorProps {
  repo: string;
  draft: Draft;
  onLaunching: () => void;
}

export function DraftEditor({ repo, draft, onLaunching }: EditorProps): ReactNode {
  const editor = useEditor(repo, draft);
  const { tasks, selected, select, undoRemoval } = editor;
  // The graph is the costly part to draw, and must not delay typing.
  const drawn = useDeferredValue(editor);
  const roles = useRoles(repo).data;
  const agents = useAgentNames(repo);
  const form = useRef<HTMLDivElement>(null);
  const isOverview = selected === OVERVIEW;

  function focusForm(): void {
    const first = form.current?.querySelector('textarea');
    first?.focus();
    first?.setSelectionRange(first.value.length, first.value.length);
  }

  useEffect(() => {
    form.current?.querySelector('[aria-invalid=true]')?.parentElement?.scrollIntoView({ block: 'nearest' });
  }, [selected]);

  function appendTask(): void {
    flushSync(() => {
      editor.change(addTask(editor.plan));
      select(tasks.length);
    });
    focusForm();
  }

  const problemIndexes = listAllProblems(editor)
    .map(({ index }) => index)
    .sort((a, b) => a - b);
  useCommands('Draft', [
    ...createListCommands('task', Math.min(selected + 1, tasks.length - 1), Math.max(selected - 1, OVERVIEW), select),
    createMoveCommand(
      'Next problem',
      'p',
      problemIndexes.find((index) => index > selected) ?? problemIndexes[0],
      select,
    ),
    createMoveCommand('Show the plan’s overview', 'o', OVERVIEW, select),
    { title: 'Edit in the form', keys: 'e', run: focusForm },
    { title: 'Add a task to the draft', keys: 'n', run: appendTask },
    { title: 'Remove this task', keys: 'x', disabled: isOverview, run: () => editor.remove(selected) },
    { title: 'Undo the removal', keys: 'u', disabled: !undoRemoval, run: () => undoRemoval?.() },
  ]);

  return (
    <>
      <DraftHeader editor={editor} onLaunching={onLaunching} />
      <div className="flex min-h-0 flex-1">
        <div className="@container min-w-0 flex-1">
          <div className="grid h-full grid-cols-1 grid-rows-[11fr_9fr] @6xl:grid-cols-[max(28rem,36%)_1fr] @6xl:grid-rows-1">
            <div className="min-h-0 min-w-0 border-b @6xl:order-last @6xl:border-b-0 @6xl:border-l">
              <DependencyGraph editor={drawn} />
            </div>
            <div className="flex min-h-0 flex-col">
              <TaskList editor={editor} onAdd={appendTask} />
            </div>
          </div>
        </div>
        <section
          aria-label={isOverview ? 'Plan overview' : 'Task'}
          className="flex w-[clamp(25rem,32vw,38rem)] shrink-0 flex-col border-l"
          onKeyDown={({ key }) => key === 'Escape' && document.querySelector('main')?.focus()}
        >
          <div className="flex h-10 shrink-0 items-center gap-2 border-b pr-2 pl-4">
            <h2 className="min-w-0 flex-1 truncate font-medium">
              {isOverview ? 'Plan overview' : toText(tasks[selected]?.id) || 'Task'}
            </h2>
            {!isOverview && (
              <IconButton label="Remove this task" keys="x" icon={Trash2} onClick={() => editor.remove(selected)} />
            )}
          </div>
          <div
            key={selected}
            ref={form}
            className="relative flex min-h-0 flex-1 flex-col gap-3.5 overflow-y-auto p-4 *:shrink-0"
          >
            {editor.saveError && (
              <Notice tone="danger" title="Your edits are not saved yet.">
                {editor.saveError}
              </Notice>
            )}
            {editor.check.error && (
              <Notice tone="danger" title="The plan could not be checked.">
                {editor.check.error.message}
              </Notice>
            )}
            {isOverview ? <PlanForm editor={editor} /> : <TaskForm editor={editor} roles={roles} agents={agents} />}
          </div>
        </section>
      </div>
    </>
  );
}
