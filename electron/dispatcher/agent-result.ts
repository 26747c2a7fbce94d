import { existsSync } from 'node:fs';
import { lstat, rm } from 'node:fs/promises';
import { DEFAULT_DEADLINE } from '#shared/contracts/plan.ts';
import type { SubAgentResult } from '#shared/contracts/result.ts';
import { validateResult } from '#shared/contracts/validate.ts';
import { formatViolation } from '#shared/contracts/violations.ts';
import { formatAttemptAuthor, type Attempt, type Task } from '#shared/domain/task.ts';
import { getErrorMessage } from '#shared/util/errors.ts';
import { formatSentence, getFirstLine, truncate } from '#shared/util/text.ts';
import { maskSecrets, maskSecretsDeep } from '#electron/platform/secrets/mask.ts';
import { readJsonFile } from '#electron/platform/text/json.ts';
import { writeRecordText } from '#electron/registry/records.ts';
import type { WorkspaceContext } from './context.ts';
import type { ConversationResult } from './conversation.ts';
import { findFailureMarker, findRoleFailure } from './signals.ts';

const SUMMARY_LENGTH = 2_000;
const MAX_LISTED_ARTIFACTS = 50;

export type AgentResult = Pick<Attempt, 'result' | 'resultViolations' | 'failure'>;

/** The result that Jefe builds when the agent writes none. The answer is stored as the record's `report.md`. */
export function buildDefaultResult(task: Task, paths: readonly string[], summary: string): SubAgentResult {
  const files = task.readOnly
    ? []
    : paths.slice(0, MAX_LISTED_ARTIFACTS).map((path) => ({ path, kind: 'diff' as const }));
  const artifacts = files.length > 0 ? files : [{ path: 'report.md', kind: 'report' as const }];
  return {
    schemaVersion: '1.0.0',
    planId: task.planId,
    taskId: task.id,
    role: task.role,
    status: 'completed',
    artifacts,
    summary,
  };
}

async function readResultFile(task: Task, file: string): Promise<Omit<AgentResult, 'failure'> | null> {
  if (!existsSync(file)) return null;
  try {
    if (!(await lstat(file)).isFile()) return { result: null, resultViolations: ['JEFE_RESULT must be a plain file.'] };
    const input = await readJsonFile(file);
    // The plan may call the role by another of its names.
    const role = (input as { role?: unknown } | null)?.role === task.spec.role ? task.spec.role : task.role;
    const { value, violations } = validateResult(input, { planId: task.planId, tasks: [{ id: task.id, role }] });
    return { result: value, resultViolations: violations.slice(0, 20).map(formatViolation) };
  } catch (error) {
    return { result: null, resultViolations: [getErrorMessage(error).replaceAll(file, 'JEFE_RESULT')] };
  } finally {
    await rm(file, { force: true, recursive: true });
  }
}

function findTurnFailure(task: Task, agent: string, { end, answer }: ConversationResult): string | null {
  const marker = findFailureMarker(answer);
  if (marker) return getFirstLine(marker, 500);
  if (end.kind === 'deadline') return `${agent} ran past its deadline of ${task.spec.deadline ?? DEFAULT_DEADLINE}.`;
  return 'message' in end ? truncate(end.message, SUMMARY_LENGTH) : null;
}

export interface AgentOutput {
  ending: ConversationResult;
  paths: readonly string[];
  resultFile: string;
  isScript: boolean;
}

/** Stores the agent's answer, and returns its result with any sign that the role failed. */
export async function readAgentResult(
  context: WorkspaceContext,
  task: Task,
  attempt: Attempt,
  output: AgentOutput,
): Promise<AgentResult> {
  const { ending, paths, resultFile, isScript } = output;
  const written = await readResultFile(task, resultFile);
  const answer = await maskSecrets([ending.answer, written?.result?.summary].filter(Boolean).join('\n\n'));
  await writeRecordText(context.repository.storeDir, attempt.record, 'report', answer);
  const summary = truncate(
    written?.result?.summary ? await maskSecrets(written.result.summary) : answer.trim(),
    SUMMARY_LENGTH,
  );
  const result = { ...(written?.result ?? buildDefaultResult(task, paths, '')), summary };
  const createFailedResult = (error: string): Promise<AgentResult> =>
    maskSecretsDeep({ result: { ...result, status: 'failed', error }, resultViolations: [], failure: error });

  const turnFailure = findTurnFailure(task, formatAttemptAuthor(attempt), { ...ending, answer });
  if (turnFailure) return createFailedResult(turnFailure);
  if (written && !written.result) {
    return maskSecretsDeep({
      ...written,
      failure: `${formatAttemptAuthor(attempt)} wrote an invalid result: ${formatSentence(written.resultViolations.join('; '))}`,
    });
  }
  const signal = findRoleFailure({
    text: answer || (written ? result.status : ''),
    launched: ending.launched,
    toolCalls: ending.toolCalls,
    changedFiles: paths.length > 0,
    readOnly: task.readOnly,
    isScript,
    acceptance: written && !answer ? [] : (task.spec.acceptance ?? []),
  });
  const problem =
    result.status === 'completed' ? signal : `reported the task as ${result.status}: ${result.error ?? summary}`;
  const failure =
    problem &&
    formatSentence(`${formatAttemptAuthor(attempt)} ${truncate(problem, SUMMARY_LENGTH)}`.replace(/: $/, ''));
  // With no change, the `changes` gate is the one that shows it.
  const isReportedByGate = result.status !== 'completed' || (!task.readOnly && paths.length === 0);
  return failure && !isReportedByGate
    ? createFailedResult(failure)
    : maskSecretsDeep({ result, resultViolations: [], failure });
}
