import { rm } from 'node:fs/promises';
import type { Commands } from '#shared/contracts/settings.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import { pluralize, formatList } from '#shared/util/text.ts';
import type { CommandLauncher, CommandOutcome } from '#electron/execution/command-launcher.ts';
import type { Variables } from '#electron/execution/environment.ts';
import { createRecordId } from '#electron/registry/records.ts';
import { maskSecretsDeep } from '#electron/platform/secrets/mask.ts';
import { resolveSafePath } from '#electron/platform/fs/subpaths.ts';
import type { Workspace } from '#electron/workspaces/workspace.ts';
import { readJunit } from './junit.ts';
import type { Step } from '#shared/domain/gate-steps.ts';

export interface StepContext {
  launcher: CommandLauncher;
  workspace: Workspace;
  commands: Commands;
  base: string;
  paths: readonly string[];
  variables?: Variables;
  /** False where a failure is the expected result, so that a second run would be waste. */
  repeatFailures: boolean;
  signal: AbortSignal;
  onStart(log: string): void;
}

export function createCommandResult(
  { gate, command }: Step,
  { ok, ending, log, startedAt, durationMs, sandbox, cause }: CommandOutcome,
): GateResult {
  return {
    name: gate,
    status: ok ? 'passed' : 'failed',
    summary: `The command ${ending}.`,
    command,
    log,
    startedAt,
    durationMs,
    sandbox,
    ...(cause && { cause }),
  };
}

async function runOnce(step: Step, context: StepContext): Promise<{ result: GateResult; stopped: boolean }> {
  const { launcher, workspace, commands, base, paths, variables, signal } = context;
  const report = commands.junit && step.gate === 'tests' ? await resolveSafePath(workspace.path, commands.junit) : null;
  // A report that was committed, or left by an earlier run, must not be read as this run's.
  if (report) await rm(report, { force: true, recursive: true });
  const log = createRecordId();
  context.onStart(log);
  const request = {
    command: step.command,
    timeout: commands.gateTimeout,
    base,
    changedPaths: paths,
    variables,
    log,
    signal,
  };
  const outcome = await launcher.run(workspace, { ...request, purpose: 'gate' });
  const result = createCommandResult(step, outcome);
  const failingTests = report && !outcome.ok && !outcome.stopped ? await readJunit(report) : null;
  if (failingTests?.length) {
    const summary = `${pluralize(failingTests.length, 'test')} failed: ${formatList(failingTests)}.`;
    Object.assign(result, { failingTests, summary });
  }
  return { result: await maskSecretsDeep(result), stopped: outcome.stopped };
}

/** Runs a gate's command. A test command that fails gets a second run, and a pass then is flagged as flaky. */
export async function runStep(step: Step, context: StepContext): Promise<GateResult> {
  const { result, stopped } = await runOnce(step, context);
  const isTest = step.gate === 'tests' || step.gate === 'verify';
  if (result.status === 'passed' || stopped || !isTest || !context.repeatFailures) return result;
  const second = (await runOnce(step, context)).result;
  const durationMs = (result.durationMs ?? 0) + (second.durationMs ?? 0);
  if (second.status !== 'passed') return { ...second, startedAt: result.startedAt, durationMs };
  const summary = `Flaky: it failed and then passed on the same tree. The first time: ${result.summary}`;
  const { cause: _cause, ...firstResult } = result;
  return { ...firstResult, status: 'flagged', summary, durationMs };
}
