import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { JournalEvent } from '#shared/domain/events.ts';
import type { Activity, Live, Update } from '#shared/domain/live.ts';
import type { Plan } from '#shared/domain/plan.ts';
import type { Draft } from '#shared/domain/planning.ts';
import { listPlanTasks, type State } from '#shared/domain/state.ts';
import type { Task, TaskKey } from '#shared/domain/task.ts';

/** Finished plans come with their tasks until there are this many. Those of older plans are fetched when shown. */
const MAX_RECENT_TASK_COUNT = 100;
const UPDATE_INTERVAL_MS = 20;

interface Pending {
  plans: Set<string>;
  tasks: Set<TaskKey>;
  activity: Set<TaskKey>;
  live: boolean;
  drafts?: Draft[];
}

const createPendingUpdate = (): Pending => ({ plans: new Set(), tasks: new Set(), activity: new Set(), live: false });

interface Watcher {
  pending: Pending | null;
  notify(): void;
}

function listVisibleTasks(state: State, plans: readonly Plan[]): Task[] {
  let recent = 0;
  const inView = plans.toReversed().filter(({ id, finishedAt }) => {
    if (!finishedAt) return true;
    const hasRoom = recent < MAX_RECENT_TASK_COUNT;
    recent += state.planTasks.get(id)?.length ?? 0;
    return hasRoom;
  });
  return inView.toReversed().flatMap(({ id }) => listPlanTasks(state, id));
}

/** Sends watchers what changed. A slow watcher gets fewer, larger updates and never a backlog. */
export class UpdateBroadcaster {
  readonly activity = new Map<TaskKey, Activity>();
  live: Live = { queue: [], runs: [], activePlanIds: [], busyPlanIds: [], pausedAgents: [], fatalError: null };
  readonly #state: State;
  readonly #watchers = new Set<Watcher>();
  #closed = false;

  constructor(state: State) {
    this.#state = state;
  }

  #markPending(change: (pending: Pending) => unknown): void {
    for (const watcher of this.#watchers) {
      change((watcher.pending ??= createPendingUpdate()));
      watcher.notify();
    }
  }

  handleEvents(events: readonly JournalEvent[]): void {
    this.#markPending(({ plans, tasks }) => {
      for (const event of events) {
        if (event.key) tasks.add(event.key);
        if (event.planId && event.type.startsWith('plan.')) plans.add(event.planId);
        if (event.type === 'plan.launched') for (const { key } of event.tasks) tasks.add(key);
        // A client has the tasks of every open plan, and may lack those of a finished one.
        if (event.code === 'plan.reopened')
          for (const key of this.#state.planTasks.get(event.planId ?? '') ?? []) tasks.add(key);
      }
    });
  }

  setActivity(key: TaskKey, activity: Activity | null): void {
    if (activity) this.activity.set(key, activity);
    else this.activity.delete(key);
    this.#markPending((pending) => pending.activity.add(key));
  }

  setLive(live: Live): void {
    if (isDeepStrictEqual(live, this.live)) return;
    this.live = live;
    this.#markPending((pending) => (pending.live = true));
  }

  setDrafts(drafts: Draft[]): void {
    this.#markPending((pending) => (pending.drafts = drafts));
  }

  close(): void {
    this.#closed = true;
    for (const watcher of this.#watchers) watcher.notify();
  }

  async *watch(drafts: () => Promise<Draft[]>, signal?: AbortSignal): AsyncGenerator<Update> {
    const state = this.#state;
    const watcher: Watcher = { pending: null, notify: () => undefined };
    signal?.addEventListener('abort', () => watcher.notify(), { once: true });
    this.#watchers.add(watcher);
    try {
      const firstDrafts = await drafts();
      const plans = [...state.plans.values()];
      const tasks = listVisibleTasks(state, plans);
      const activity = Object.fromEntries(this.activity);
      yield { first: true, seq: state.seq, plans, tasks, activity, live: this.live, drafts: firstDrafts };
      while (!signal?.aborted && (watcher.pending || !this.#closed)) {
        const { pending } = watcher;
        watcher.pending = null;
        if (!pending) {
          await new Promise<void>((resolve) => (watcher.notify = resolve));
          continue;
        }
        yield {
          first: false,
          seq: state.seq,
          plans: [...pending.plans].flatMap((id) => state.plans.get(id) ?? []),
          tasks: [...pending.tasks].flatMap((key) => state.tasks.get(key) ?? []),
          activity: Object.fromEntries([...pending.activity].map((key) => [key, this.activity.get(key) ?? null])),
          ...(pending.live && { live: this.live }),
          ...(pending.drafts && { drafts: pending.drafts }),
        };
        await sleep(UPDATE_INTERVAL_MS);
      }
    } finally {
      this.#watchers.delete(watcher);
    }
  }
}
