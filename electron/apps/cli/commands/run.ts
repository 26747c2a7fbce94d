import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { OrchestrationPlan } from '#shared/contracts/plan.ts';
import { validatePlan } from '#shared/contracts/validate.ts';
import { UserError } from '#shared/util/errors.ts';
import type { Draft } from '#shared/domain/planning.ts';
import { isOwnerGone } from '#electron/server/errors.ts';
import { readJsonFile } from '#electron/platform/text/json.ts';
import { setExitStatus } from '../exit.ts';
import { followPlan, type Outcome } from '../follow.ts';
import { getPolicy, type PolicyOptions } from '../options.ts';
import { grantTrust, runInSession, type Session } from '../session.ts';
import { readStoredStatus } from '../stored-status.ts';
import { promptForConfirmation, isInteractive } from '../terminal/prompt.ts';
import { styleDim, printToStderr } from '../terminal/output.ts';
import { formatPlanCheck, formatViolations, formatVerifyCommands } from '../views/checks.ts';
import { isSuccessful } from '../views/tasks.ts';

interface Launch {
  plan: unknown;
  directory?: string;
  draftId?: string;
}

function requireValidPlan(input: unknown, name: string): OrchestrationPlan {
  const checked = validatePlan(input);
  if (checked.value) return checked.value;
  formatViolations(checked).forEach(printToStderr);
  throw new UserError(`${name} is not a valid plan. Fix the violations above, then run it again.`, {
    code: 'invalid_plan',
  });
}

export async function launchAndFollow(session: Session, launch: Launch, options: PolicyOptions): Promise<Outcome> {
  const { api, repo } = session;
  const start = async (): Promise<string> => {
    try {
      const { plan, resumed, check } = await api.plans.launch({ repo, ...launch, policy: getPolicy(options) });
      if (resumed) printToStderr(styleDim(`Resuming plan "${plan.id}", which was already launched.`));
      else formatPlanCheck(check).forEach(printToStderr);
      return plan.id;
    } catch (error) {
      // Launching twice is safe: the second resumes the first.
      if (isOwnerGone(error)) return start();
      throw error;
    }
  };
  await grantTrust(session);
  return followPlan(session, start);
}

async function resumeStoredPlan(session: Session, planId: string, options: PolicyOptions | null): Promise<Outcome> {
  const { api, repo } = session;
  await grantTrust(session);
  return followPlan(session, async () => {
    await api.plans.resume({ repo, planId, policy: options ? getPolicy(options) : undefined });
    return planId;
  });
}

/** A model may have written a draft's commands, and the user may not have seen them yet. */
async function runDraft(session: Session, draft: Draft, options: PolicyOptions): Promise<Outcome> {
  if (draft.state !== 'editing')
    throw new UserError(`Cannot launch draft "${draft.id}": its state is "${draft.state}". ${draft.note ?? ''}`, {
      code: 'draft_not_ready',
    });
  const commands = formatVerifyCommands(requireValidPlan(draft.plan, `The draft ${draft.id}`).tasks);
  commands.forEach(printToStderr);
  if (commands.length > 0 && isInteractive() && !(await promptForConfirmation('Launch it?', session.signal))) {
    throw new UserError(`Launch cancelled. Run "jefe run ${draft.id}" to launch the draft later.`, {
      code: 'launch_cancelled',
    });
  }
  return launchAndFollow(session, { plan: draft.plan, draftId: draft.id }, options);
}

async function runPlanByName(session: Session, name: string, options: PolicyOptions): Promise<Outcome> {
  const { api, repo } = session;
  if (existsSync(name) && !statSync(name).isDirectory()) {
    const plan = await readJsonFile(name);
    formatVerifyCommands(requireValidPlan(plan, name).tasks).forEach(printToStderr);
    return launchAndFollow(session, { plan, directory: dirname(resolve(name)) }, options);
  }
  const { plans } = await readStoredStatus(repo);
  if (plans.some(({ plan }) => plan.id === name)) return resumeStoredPlan(session, name, options);
  const draft = await api.drafts.waitUntilIdle({ repo, id: name }).catch((error: unknown) => {
    throw new UserError(
      `No plan file, plan or draft matches "${name}". Check the path, or run "jefe status --all" to list plans.`,
      {
        code: 'not_found',
        cause: error,
      },
    );
  });
  return runDraft(session, draft, options);
}

export function runPlan(name: string, options: PolicyOptions): Promise<void> {
  return runInSession(options, async (session) =>
    setExitStatus((await runPlanByName(session, name, options)).tasks.every(isSuccessful)),
  );
}

/** Without flags, the plan retains `--keep-going`. It retains `--approve` only during its first run. */
export function resumePlan(planId: string, options: PolicyOptions): Promise<void> {
  return runInSession(options, async (session) => {
    const { tasks } = await resumeStoredPlan(session, planId, options.approve || options.keepGoing ? options : null);
    setExitStatus(tasks.every(isSuccessful));
  });
}
