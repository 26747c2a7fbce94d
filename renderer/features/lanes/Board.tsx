import { useEffect, useMemo, useRef, type ReactNode } from 'react';
import { create } from 'zustand';
import type { Plan } from '#shared/domain/plan.ts';
import type { DisplayStatus } from '#shared/domain/task-status.ts';
import { requiresUserAction, type Task, type TaskKey } from '#shared/domain/task.ts';
import { navigate } from '#renderer/lib/route.ts';
import { createListCommands, createMoveCommand } from '#renderer/lib/commands/selection.ts';
import { useCommands } from '#renderer/lib/commands/registry.ts';
import { VirtualList } from '#renderer/ui/VirtualList.tsx';
import { buildLanes, type Lane } from './lanes.ts';
import { TaskCard } from './TaskCard.tsx';

interface ColumnProps {
  repo: string;
  plan: Plan;
  lane: Lane;
  selected: TaskKey | undefined;
}

function Column({ repo, plan, lane: { role, tasks, endedCount, total }, selected }: ColumnProps): ReactNode {
  const element = useRef<HTMLElement>(null);
  const activeIndex = tasks.findIndex(({ key }) => key === selected);
  const active = activeIndex >= 0;
  useEffect(() => {
    if (active) element.current?.scrollIntoView({ inline: 'nearest' });
  }, [active]);

  return (
    <section ref={element} aria-label={role} className="flex max-w-104 min-w-60 flex-1 scroll-mx-2.5 flex-col">
      <div className="flex h-10 shrink-0 items-center gap-2 px-2.5">
        <h2 className="truncate font-medium">{role}</h2>
        <span
          title={`${endedCount} of its ${total} tasks have ended`}
          className="shrink-0 text-xs text-muted tabular-nums"
        >
          {endedCount} of {total}
        </span>
      </div>
      <VirtualList
        label={`Tasks of ${role}`}
        items={tasks}
        getKey={({ key }) => key}
        rowHeight={150}
        activeIndex={activeIndex}
        className="px-1.5"
      >
        {(task) => <TaskCard repo={repo} plan={plan} task={task} selected={task.key === selected} />}
      </VirtualList>
    </section>
  );
}

interface BoardProps {
  repo: string;
  plan: Plan;
  tasks: readonly Task[];
  only: DisplayStatus | null;
}

/** By repository. It outlives the screen, so that coming back from a task leaves the user where they were. */
const useSelections = create<Record<string, TaskKey>>(() => ({}));

export function Board({ repo, plan, tasks, only }: BoardProps): ReactNode {
  const lanes = useMemo(() => buildLanes(tasks, only), [tasks, only]);
  const shown = lanes.flatMap((lane) => lane.tasks);
  const selected = useSelections((selections) => shown.find(({ key }) => key === selections[repo])?.key);
  const setSelected = (key: TaskKey): void => useSelections.setState({ [repo]: key });
  const column = lanes.findIndex((lane) => lane.tasks.some(({ key }) => key === selected));
  const row = lanes[column]?.tasks.findIndex(({ key }) => key === selected) ?? 0;

  function findAdjacentTask(columnOffset: number, rowOffset: number): TaskKey | undefined {
    if (column < 0) return lanes[0]?.tasks[0]?.key;
    const others = lanes[column + columnOffset]?.tasks ?? [];
    return others[Math.min(row + rowOffset, others.length - 1)]?.key;
  }

  const toOpen = selected ?? shown.find(requiresUserAction)?.key;
  useCommands('Lanes', [
    ...createListCommands('task', findAdjacentTask(0, 1), findAdjacentTask(0, -1), setSelected),
    { ...createMoveCommand('Lane to the left', 'h', findAdjacentTask(-1, 0), setSelected), otherKeys: 'ArrowLeft' },
    { ...createMoveCommand('Lane to the right', 'l', findAdjacentTask(1, 0), setSelected), otherKeys: 'ArrowRight' },
    {
      title: selected ? 'Open the selected task' : 'Open the first task that needs you',
      keys: 'Enter',
      disabled: !toOpen,
      run: () => toOpen && navigate({ screen: 'task', repo, taskKey: toOpen }),
    },
  ]);

  return (
    <div className="flex min-h-0 flex-1 overflow-x-auto bg-canvas px-2.5">
      {lanes.map((lane) => (
        <Column key={lane.role} repo={repo} plan={plan} lane={lane} selected={selected} />
      ))}
    </div>
  );
}
