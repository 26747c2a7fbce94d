import type { OrchestrationPlan } from '../contracts/plan.ts';
import type { Commands } from '../contracts/settings.ts';
import type { GateResult } from './gate.ts';
import type { ReviewResult } from './planning.ts';
import { isTerminalStatus } from './task-status.ts';
import type { Task, TaskKey, Waiver } from './task.ts';
import { sumCosts, type Cost, type Usage } from './usage.ts';

/** A read-only agent's run on Jefe's behalf. It is not an attempt, but it costs. */
export interface Consultation {
  purpose: 'plan' | 'critique' | 'advice' | 'acceptance' | 'review';
  key: TaskKey | null;
  role: string;
  agent: string;
  record: string;
  startedAt: number;
  endedAt: number;
  usage: Usage;
}

export interface AdvisoryRequest {
  planId: string;
  purpose: Consultation['purpose'];
  key?: TaskKey;
  role: string;
  /** Goes under the role's text. */
  prompt: string;
  /** What the read-only agent sees; by default the checkout's HEAD. */
  commit?: string;
  signal: AbortSignal;
}

export interface PlanReview extends ReviewResult {
  /** Names the set of changes that was read. */
  changeSetHash: string;
  record: string | null;
}

export interface Notice {
  code:
    'uncommitted_edits' | 'uncapped_agents' | 'failing_target' | 'external_update' | 'approval_ended' | 'unspecified';
  message: string;
}

export interface Plan {
  id: string;
  goal: string;
  /** The plan's own fields as launched; each task keeps its part in `spec`. */
  spec: Omit<OrchestrationPlan, 'tasks'>;
  /** Where the plan's relative paths (packs, attachments) start. */
  directory: string;
  /** The branch that its tasks are merged into. */
  target: string;
  commands: Commands;
  launchedAt: number;
  finishedAt: number | null;
  paused: boolean;
  /** `--approve` and `--keep-going`. Unless it is `persistent`, as in the dashboard, `approve` lasts for one run. */
  policy: { approve: boolean; keepGoing: boolean; persistent?: boolean };
  wantsReview: boolean;
  review: PlanReview | null;
  /** The target's own test run, from when the plan was opened. */
  baseline: GateResult[] | null;
  /** Command gates that the user waived because the target fails them. */
  waivers: Waiver[];
  /** Narrower commands that the user chose for the same reason, by gate. `commands` includes them. */
  commandOverrides: Record<string, string>;
  /** Things that the user should know, such as uncommitted edits that agents will not see. */
  notices: Notice[];
  consultations: Consultation[];
  /** Set when the plan merges into a branch of its own, for a pull request into `base`. */
  pullRequest: { base: string; url: string | null; error: string | null } | null;
}

export function findHaltingTask(plan: Plan, tasks: readonly Task[]): Task | undefined {
  if (plan.spec.onFailure === 'continue' || plan.policy.keepGoing) return undefined;
  // Neither a blocked duplicate nor a manual takeover is a failure.
  return tasks.find((task) => task.status === 'blocked' && task.blocker !== 'duplicate' && task.blocker !== 'by_hand');
}

export function isPlanFinished(tasks: readonly Task[]): boolean {
  return tasks.every((task) => isTerminalStatus(task.status));
}

function listAgentUsages(task: Task): Usage[] {
  return task.attempts.filter(({ agent }) => agent !== null).map(({ usage }) => usage);
}

export function getTaskCost(plan: Plan, task: Task): Cost {
  const consulted = plan.consultations.filter(({ key }) => key === task.key);
  return sumCosts([...listAgentUsages(task), ...consulted.map(({ usage }) => usage)]);
}

function listPlanUsages(plan: Plan, tasks: readonly Task[]): Usage[] {
  return [...tasks.flatMap(listAgentUsages), ...plan.consultations.map(({ usage }) => usage)];
}

export function getPlanCost(plan: Plan, tasks: readonly Task[]): Cost {
  return sumCosts(listPlanUsages(plan, tasks));
}
