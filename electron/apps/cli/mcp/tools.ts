import { randomUUID } from 'node:crypto';
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import type { Api } from '#shared/api/contract.ts';
import { formatViolation } from '#shared/contracts/violations.ts';
import { UserError } from '#shared/util/errors.ts';
import { isPlanFinished } from '#shared/domain/plan.ts';
import type { PlanCheck } from '#shared/domain/planning.ts';
import { readStoredStatus } from '../stored-status.ts';
import { formatCommandLine } from '../views/next-steps.ts';
import { serializeTaskSummaries } from '../views/task-json.ts';

export type WithApi = <Value>(work: (api: Api) => Promise<Value>) => Promise<Value>;

export const ONLY_WHEN_ASKED = 'Use this only when the user asks for Jefe.';

/** A response must fit in the calling model's context. */
const MAX_TASK_COUNT = 200;

const READ_ANNOTATIONS = { readOnlyHint: true, openWorldHint: false };
const WRITE_ANNOTATIONS = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };

// The schema is loose on purpose: `plans.check` reports violations in more detail than a schema error.
const plan = z
  .looseObject({})
  .describe(
    'An OrchestrationPlan: {"schemaVersion": "1.0.0", "planId", "goal", "tasks": [...]}. A task has "id", "role" ' +
      '("auto" lets Jefe choose), "scope" (what to do) and "expectedArtifacts" (["diff"] to change files, ["report"] ' +
      'to only read). It may add "dependsOn" (earlier ids), "files" (globs that it may change), "acceptance" ' +
      '(sentences) and "verify" (a command).',
  );

const createJsonResult = (value: unknown): CallToolResult => ({
  content: [{ type: 'text', text: JSON.stringify(value) }],
});

function summarizeCheck({ plan: valid, violations, warnings, tasks, overlaps }: PlanCheck): object {
  return {
    valid: valid !== null,
    violations: violations.map(formatViolation),
    warnings: warnings.map(formatViolation),
    tasks,
    overlaps,
  };
}

function addPlanningTools(server: McpServer, repo: string, withApi: WithApi): void {
  const check = (input: unknown): Promise<PlanCheck> => withApi((api) => api.plans.check({ repo, plan: input }));
  server.registerTool(
    'check_duplicates',
    {
      description: `Finds open and recently merged Jefe tasks that a new task would duplicate. ${ONLY_WHEN_ASKED}`,
      inputSchema: {
        description: z.string().min(1),
        files: z.array(z.string()).optional().describe('Globs that it would change'),
      },
      annotations: READ_ANNOTATIONS,
    },
    async ({ description, files }) => {
      const task = { id: 'new', role: 'auto', scope: description, expectedArtifacts: ['diff'], files };
      const { violations, tasks } = await check({
        schemaVersion: '1.0.0',
        planId: randomUUID(),
        goal: 'A check',
        tasks: [task],
      });
      // Nothing is launched, so the checkout need not be on a branch.
      const errors = violations.filter(({ path }) => path !== 'target');
      if (errors.length > 0) throw new UserError(errors.map(formatViolation).join('\n'));
      return createJsonResult({ duplicates: tasks[0]?.duplicates ?? [] });
    },
  );
  server.registerTool(
    'validate_plan',
    {
      description: `Validates a plan and returns its violations, roles, duplicates and overlaps. Stores nothing. ${ONLY_WHEN_ASKED}`,
      inputSchema: { plan },
      annotations: READ_ANNOTATIONS,
    },
    async (input) => createJsonResult(summarizeCheck(await check(input.plan))),
  );
  server.registerTool(
    'submit_draft',
    {
      description: `Saves a valid plan as a draft. Nothing runs until the user launches it. ${ONLY_WHEN_ASKED}`,
      inputSchema: { plan },
      annotations: WRITE_ANNOTATIONS,
    },
    (input) =>
      withApi(async (api) => {
        const checked = await api.plans.check({ repo, plan: input.plan });
        if (!checked.plan) return { ...createJsonResult(summarizeCheck(checked)), isError: true };
        const { id } = await api.drafts.save({ repo, plan: input.plan, source: 'mcp' });
        const command = formatCommandLine({ command: 'run', names: [id] }, {});
        const next = `Tell the user to launch it in Jefe's dashboard, or with: ${command}. Do not launch it yourself.`;
        return createJsonResult({ draftId: id, next, ...summarizeCheck(checked) });
      }),
  );
}

function addReadingTools(server: McpServer, repo: string, withApi: WithApi): void {
  server.registerTool(
    'status',
    {
      description: `Lists Jefe's latest plans and tasks, with each task's state, reason and gates. ${ONLY_WHEN_ASKED}`,
      inputSchema: { planId: z.string().optional().describe('Only this plan') },
      annotations: READ_ANNOTATIONS,
    },
    async ({ planId }) => {
      const { plans, hasOwner } = await readStoredStatus(repo, planId);
      const all = plans.flatMap(({ tasks }) => tasks);
      const shown = all.slice(-MAX_TASK_COUNT);
      const summaries = plans
        .filter(({ plan: { id } }) => shown.some((task) => task.planId === id))
        .map(({ plan: { id, goal, target, paused }, tasks }) => ({
          id,
          goal,
          target,
          paused,
          finished: isPlanFinished(tasks),
        }));
      return createJsonResult({
        jefeIsRunning: hasOwner,
        plans: summaries,
        ...serializeTaskSummaries(shown),
        earlierTasks: all.length - shown.length,
      });
    },
  );
  server.registerTool(
    'trace',
    {
      description: `Returns a plan's decisions with their reasons, oldest first. ${ONLY_WHEN_ASKED}`,
      inputSchema: {
        planId: z.string(),
        after: z.int().optional().describe('The last seq that you have read'),
        limit: z.int().min(1).max(1_000).default(200),
      },
      annotations: READ_ANNOTATIONS,
    },
    async ({ planId, after, limit }) => {
      const entries = await withApi((api) => api.trace.plan({ repo, planId, after }));
      const events = entries
        .slice(0, limit)
        .map(({ seq, at, topic, taskId, message }) => ({ seq, at: new Date(at), topic, taskId, message }));
      return createJsonResult({ events, more: entries.length > limit });
    },
  );
}

/** Nothing here approves, waives, trusts or launches: those are a person's decisions. */
export function addTools(server: McpServer, repo: string, withApi: WithApi): void {
  addPlanningTools(server, repo, withApi);
  addReadingTools(server, repo, withApi);
}
