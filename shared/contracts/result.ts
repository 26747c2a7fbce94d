import * as z from 'zod';
import { nameField, relativePathField } from './fields.ts';

export const ARTIFACT_KINDS = ['file', 'diff', 'report', 'decision'] as const;

export const resultSchema = z.object({
  schemaVersion: z.literal('1.0.0'),
  planId: nameField.describe("The plan's id, as in JEFE_PLAN_ID."),
  taskId: nameField.describe("The task's id, as in JEFE_TASK_ID."),
  role: nameField.describe("The task's role, as in JEFE_ROLE."),
  status: z.enum(['completed', 'failed', 'skipped']).describe('A claim: only the gates make a task verified.'),
  artifacts: z
    .array(z.object({ path: relativePathField.describe('Relative to the workspace.'), kind: z.enum(ARTIFACT_KINDS) }))
    .describe('What the task produced. At least one when it is completed.'),
  error: z.string().optional().describe('What went wrong. Required when the task failed.'),
  summary: z.string().optional().describe('What was done, for the user and for the tasks that depend on this one.'),
});

export type SubAgentResult = z.infer<typeof resultSchema>;
