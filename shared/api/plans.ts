import * as z from 'zod';
import type { Notice, Plan } from '../domain/plan.ts';
import type { PlanCheck } from '../domain/planning.ts';
import type { Task } from '../domain/task.ts';
import { planIdInput, procedure, repoInput, returns } from './base.ts';

const policy = z.object({ approve: z.boolean(), keepGoing: z.boolean(), persistent: z.boolean().optional() });
const planInput = repoInput.extend({
  plan: z.unknown(),
  /** The plan file's directory; by default the repository's root. */
  directory: z.string().optional(),
});

export interface LaunchPreview {
  target: string;
  /** What the user should know before launching: uncommitted edits, agents that no budget caps. */
  notices: Notice[];
  assignments: { id: string; role: string; agent: string | null; verify: string | null }[];
}

export interface Status {
  plans: Plan[];
  tasks: Task[];
}

export const plans = {
  check: procedure.input(planInput).output(returns<PlanCheck>()),
  preview: procedure.input(planInput).output(returns<LaunchPreview>()),
  /** Launches a plan, or resumes it when the same plan is already known. The repository must be trusted. */
  launch: procedure
    .input(planInput.extend({ policy: policy.optional(), draftId: z.string().optional() }))
    .output(returns<{ plan: Plan; resumed: boolean; check: PlanCheck }>()),
  /** Routes and registers one task as a plan of its own. Without `start` that plan is paused. */
  add: procedure
    .input(
      repoInput.extend({
        scope: z.string(),
        role: z.string().optional(),
        agent: z.string().optional(),
        files: z.array(z.string()).optional(),
        verify: z.string().optional(),
        attachments: z.array(z.string()).optional(),
        start: z.boolean().default(false),
        policy: policy.optional(),
      }),
    )
    .output(returns<Task>()),
  status: procedure.input(repoInput.extend({ planId: z.string().optional() })).output(returns<Status>()),
  /** Records now any update of a target that Jefe did not make, and the tasks that it merged. */
  syncTargets: procedure.input(repoInput).output(returns<void>()),
  tasks: procedure.input(planIdInput).output(returns<Task[]>()),
  /** Nothing new starts; running agents finish. */
  pause: procedure.input(planIdInput).output(returns<void>()),
  resume: procedure.input(planIdInput.extend({ policy: policy.optional() })).output(returns<void>()),
  cancel: procedure.input(planIdInput).output(returns<void>()),
  /** Restores the tasks that `cancel` cancelled. */
  restore: procedure.input(planIdInput).output(returns<void>()),
  /** Returns when nothing more can happen in the plan without the user. */
  waitUntilIdle: procedure.input(planIdInput).output(returns<Status>()),
  /** For a failing target: gives a command gate a narrower command, and runs the gates of the tasks that it blocked. */
  narrow: procedure.input(planIdInput.extend({ gate: z.string(), command: z.string().min(1) })).output(returns<void>()),
  /** For a failing target: records that a command gate is not run in this plan. */
  waive: procedure.input(planIdInput.extend({ gate: z.string(), reason: z.string().min(1) })).output(returns<void>()),
  /** Pushes the plan's own branch and opens its pull request. */
  publish: procedure.input(planIdInput).output(returns<{ url: string }>()),
  report: procedure.input(planIdInput).output(returns<{ markdown: string }>()),
};
