import type { OrchestrationPlan } from '../contracts/plan.ts';
import type { Violation } from '../contracts/violations.ts';
import type { Consultation } from './plan.ts';

export interface Role {
  name: string;
  aliases: string[];
  description: string;
  keywords: string[];
  readOnly: boolean;
  /** The role's default agent. */
  agent: string | null;
  /** Identity and the list of what it must not do. */
  text: string;
  /** The whole Markdown file. */
  markdown: string;
  source: 'built-in' | 'user' | 'repository';
}

export interface Routing {
  role: string;
  /** The words that decided; empty when the plan named the role. */
  matched: string[];
  reason: string;
}

export interface DuplicateMatch {
  planId: string;
  taskId: string;
  description: string;
  level: 'likely' | 'similar';
  ratio: number;
}

export interface Intent {
  trivial: boolean;
  reason: string;
}

/** Everything known about a plan before it runs. It is filled as far as possible for an invalid plan too. */
export interface PlanCheck {
  /** Null exactly when there are violations. */
  plan: OrchestrationPlan | null;
  violations: Violation[];
  warnings: Violation[];
  tasks: { id: string; routing: Routing; readOnly: boolean; duplicates: DuplicateMatch[] }[];
  /** Pairs of tasks, by id, whose `files` can match the same path and that do not depend on one another. */
  overlaps: { first: string; second: string; files: [string, string] }[];
}

/** `reviewer`'s answer: okay when there are no blockers. */
export interface ReviewResult {
  blockers: string[];
  summary: string;
}

/** By a key that names a task and its likely duplicates, so that a decision expires when those change. */
export type DuplicateDecisions = Record<string, 'keep' | 'wait'>;

/** A plan that has not been launched. */
export interface Draft {
  id: string;
  goal: string;
  source: 'user' | 'planner' | 'backlog' | 'mcp';
  state: 'editing' | 'planning' | 'question' | 'failed';
  /** What the planner is doing, what it asks, or why it failed. */
  note: string | null;
  intent: Intent | null;
  /** Possibly invalid while it is being edited. */
  plan: unknown;
  critique: ReviewResult | null;
  consultations: Consultation[];
  duplicateDecisions: DuplicateDecisions;
  updatedAt: number;
}
