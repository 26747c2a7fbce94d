import * as z from 'zod';
import type { Task } from '../domain/task.ts';
import { repoInput, taskKeyInput, procedure, returns } from './base.ts';

const comment = z.object({ text: z.string().min(1), path: z.string().optional(), line: z.int().optional() });

export type ReviewComment = z.infer<typeof comment>;

/** Each action returns the task as the action left it. */
const action = procedure.output(returns<Task>());

export const tasks = {
  /** Finds a task by `TASK` or `PLAN/TASK`. */
  find: action.input(repoInput.extend({ id: z.string() })),
  /**
   * `hash` is the change that the person saw; another change is refused. `byName: false` is "approve all that are
   * clean", which refuses a flagged or unchecked task.
   */
  approve: procedure
    .input(
      repoInput.extend({
        tasks: z.array(z.object({ key: z.string(), hash: z.string() })).min(1),
        byName: z.boolean().default(true),
      }),
    )
    .output(returns<Task[]>()),
  /** Returns when the queue has merged the tasks, or each one's `reason` says why not. */
  waitUntilMerged: procedure.input(repoInput.extend({ keys: z.array(z.string()) })).output(returns<Task[]>()),
  withdraw: action.input(taskKeyInput),
  reject: action.input(taskKeyInput.extend({ reason: z.string().optional() })),
  revise: action.input(taskKeyInput.extend({ comments: z.array(comment).min(1) })),
  /** For a blocked task: as it was, with another agent or model, or with `general` on the general `developer` role. */
  retry: action.input(
    taskKeyInput.extend({
      agent: z.string().optional(),
      model: z.string().optional(),
      general: z.boolean().optional(),
    }),
  ),
  cancel: action.input(taskKeyInput),
  /** Returns a cancelled or dropped task to the state that it had, with its work. */
  restore: action.input(taskKeyInput),
  /** Returns the new task that reverts it. That task is merged once its gates pass. */
  undo: action.input(taskKeyInput),
  /** Overrides the router, for a task that is not running. */
  reroute: action.input(taskKeyInput.extend({ role: z.string() })),
  /** Adds globs to `files` (by default the paths that failed `scope`) and runs the gates again. */
  widen: action.input(taskKeyInput.extend({ files: z.array(z.string().min(1)).optional() })),
  /** Waives findings of `secrets` (by default all of them) and runs the gates again. */
  waive: action.input(taskKeyInput.extend({ findings: z.array(z.string()).optional(), reason: z.string().min(1) })),
  /** For a task blocked as a likely duplicate. `wait` makes it run after the tasks that it duplicates. */
  resolveDuplicate: action.input(taskKeyInput.extend({ choice: z.enum(['keep', 'drop', 'wait']) })),
  /** Answers the task's `request`, whether its agent still waits or the task was blocked. `requestId` names the
   * request that the person saw; another request is refused. */
  answer: action.input(
    taskKeyInput.extend({
      requestId: z.string().optional(),
      allow: z.boolean().optional(),
      text: z.string().optional(),
    }),
  ),
  /** A message to the running agent. */
  followUp: action.input(taskKeyInput.extend({ text: z.string().min(1) })),
  /** Gives the task a workspace with its files, and opens that in the user's editor or terminal if requested. */
  openWorkspace: procedure
    .input(taskKeyInput.extend({ in: z.enum(['editor', 'terminal']).optional() }))
    .output(returns<{ path: string }>()),
  /** Stops the agent and leaves the workspace (`task.workspace`) to the user. */
  takeOver: action.input(taskKeyInput),
  /** Runs the gates on what the user left in that workspace. */
  handBack: action.input(taskKeyInput),
  /** The user is viewing this change. It is tested speculatively, and `seen` is set when `done` is true. */
  markViewed: action.input(taskKeyInput.extend({ done: z.boolean().default(false) })),
};
