import * as z from 'zod';
import type { Draft, Role } from '../domain/planning.ts';
import { planIdInput, repoInput, procedure, returns } from './base.ts';
import { settingsFileNameSchema } from './settings.ts';

const draftInput = repoInput.extend({ id: z.string() });
const draftResult = procedure.output(returns<Draft>());

export const drafts = {
  /** Classes the goal. A trivial one becomes a draft of one task; any other goes to `planner` in the background. */
  fromGoal: draftResult.input(repoInput.extend({ goal: z.string().min(1) })),
  /** From a plan file or a backlog, as pasted or dropped. */
  fromText: draftResult.input(
    repoInput.extend({ kind: z.enum(['plan', 'backlog']), content: z.union([z.string(), z.instanceof(Blob)]) }),
  ),
  /** Copies a launched plan, with its commands as typed. */
  fromPlan: draftResult.input(planIdInput),
  /** Without an `id`, makes a new draft. */
  save: draftResult.input(
    repoInput.extend({ id: z.string().optional(), plan: z.unknown(), source: z.enum(['user', 'mcp']).default('user') }),
  ),
  /** Adds to the draft's `duplicateDecisions`. */
  decideDuplicates: draftResult.input(draftInput.extend({ decisions: z.record(z.string(), z.enum(['keep', 'wait'])) })),
  answer: draftResult.input(draftInput.extend({ text: z.string().min(1) })),
  /** Returns when the planner has finished, failed or asked its question. */
  waitUntilIdle: draftResult.input(draftInput),
  /** Stops the planner too. */
  discard: procedure.input(draftInput).output(returns<void>()),
};

const rolesInput = repoInput.extend({ file: settingsFileNameSchema.default('repository') });

export const roles = {
  /** With `file: 'user'`, omits the repository's role files. */
  list: procedure.input(rolesInput).output(returns<Role[]>()),
  /** Writes `NAME.md` in the repository's or the user's role directory; null removes that override. */
  save: procedure
    .input(rolesInput.extend({ name: z.string(), markdown: z.string().nullable() }))
    .output(returns<Role[]>()),
};
