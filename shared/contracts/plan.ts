import * as z from 'zod';
import { LIMITS } from '../util/limits.ts';
import { durationSchema } from './duration.ts';
import { nameField, proseField, relativePathField, forbidNul } from './fields.ts';

export const PACK_DIRECTORIES = ['agents', 'skills', 'commands', 'rules'] as const;

const bindingSchema = z.object({
  pack: relativePathField.describe(
    'A directory that contains core.md: beside the plan, in the repository, or in the directory of the "packs" setting.',
  ),
  artifact: relativePathField
    .regex(
      new RegExp(`^(\\./)?(${PACK_DIRECTORIES.join('|')})[/\\\\].`),
      'must be a file under agents/, skills/, commands/ or rules/',
    )
    .describe('One file of the pack, under agents/, skills/, commands/ or rules/.'),
  example: relativePathField.optional().describe('The example that the pack came from. It is not read.'),
});

export const planTaskSchema = z.object({
  id: nameField.describe('Unique in the plan.'),
  role: nameField.describe('The role that does the task, or "auto" to let the router choose.'),
  scope: proseField.describe('What to do, in prose.'),
  expectedArtifacts: z
    .array(nameField)
    .min(1)
    .describe('Usually of "file", "diff", "report" and "decision". With neither file nor diff, the task is read-only.'),
  dependsOn: z.array(nameField).optional().describe('Ids of earlier tasks whose results this one needs.'),
  binding: bindingSchema.optional().describe("A CEET pack that shapes the role's work."),
  files: z.array(relativePathField).optional().describe('Globs, files or directories that the task may change.'),
  acceptance: z.array(proseField).optional().describe('Sentences that must be true when the task is done.'),
  verify: forbidNul(z.string().max(LIMITS.descriptionLength))
    .optional()
    .describe('A shell command that exits 0 when the task is done.'),
  deadline: durationSchema.optional().describe('How long an attempt may take, such as "20m". Two hours by default.'),
  agent: nameField.optional().describe("The agent that runs the task, in place of the role's."),
  attachments: z
    .array(relativePathField)
    .optional()
    .describe('Images and PDFs for the agent, beside the plan or in the repository.'),
  requireProof: z.boolean().optional().describe('Fail the task unless its new tests fail without the rest of it.'),
});

export const planSchema = z.object({
  schemaVersion: z.enum(['1.0.0', '2.0.0']).describe('"2.0.0" needs a binding on every task.'),
  planId: nameField.describe('Names the plan in its repository. Running the same plan again resumes it.'),
  goal: proseField.describe('What the plan is for. Every agent is told.'),
  tasks: z.array(planTaskSchema).min(1).max(LIMITS.tasksInPlan).describe('Each task after those that it depends on.'),
  target: nameField.optional().describe('The branch to merge into. The current one by default.'),
  onOverlap: z
    .enum(['order', 'reconcile'])
    .optional()
    .describe('Tasks whose files overlap run in order (the default), or at once, with conflicts reconciled later.'),
  onFailure: z
    .enum(['halt', 'continue'])
    .optional()
    .describe('A blocked task halts the plan (the default), or the independent tasks continue.'),
  review: z
    .boolean()
    .optional()
    .describe('Have "reviewer" read the combined result against the goal. On by default from two writing tasks.'),
});

export type Binding = z.infer<typeof bindingSchema>;
export type PlanTask = z.infer<typeof planTaskSchema>;
export type OrchestrationPlan = z.infer<typeof planSchema>;

export const DEFAULT_DEADLINE = '2h';

/** The role of a task that leaves the choice to the router. */
export const AUTO_ROLE = 'auto';

export function isReadOnly(task: Pick<PlanTask, 'expectedArtifacts'>): boolean {
  return !task.expectedArtifacts.some((kind) => kind === 'file' || kind === 'diff');
}

/** A role's name as it is compared: in lower case, and without the prefixes that CEET plans use. */
export function normalizeRoleName(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/^(ceet|xx)-/, '');
}
