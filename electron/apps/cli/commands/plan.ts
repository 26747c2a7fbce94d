import { UserError } from '#shared/util/errors.ts';
import type { Draft } from '#shared/domain/planning.ts';
import { setExitStatus } from '../exit.ts';
import type { Options } from '../options.ts';
import { saveFile } from '../save-file.ts';
import { grantTrust, runInSession, type Session } from '../session.ts';
import { promptForText, isInteractive } from '../terminal/prompt.ts';
import { styleBold, styleDim, printToStderr, formatJson, formatWarning } from '../terminal/output.ts';
import { formatPlanCheck, formatVerifyCommands } from '../views/checks.ts';
import { formatSteps } from '../views/next-steps.ts';
import { watchRepository } from '../watcher.ts';

interface PlanOptions extends Options {
  out?: string;
  answer?: string;
}

/** Prints the planner's progress until draft `id` is complete, fails or has a question. */
async function waitForPlanner(session: Session, id: string): Promise<Draft> {
  const finished = new AbortController();
  let lastNote: string | null = null;
  await watchRepository(session, { attended: false, signal: finished.signal }, ({ drafts }) => {
    const note = drafts?.find((draft) => draft.id === id && draft.state === 'planning')?.note;
    if (note && note !== lastNote) printToStderr(styleDim((lastNote = note)));
  });
  return session.api.drafts.waitUntilIdle({ repo: session.repo, id }).finally(() => finished.abort());
}

async function getPlannerAnswer(question: string, options: PlanOptions, signal: AbortSignal): Promise<string> {
  printToStderr([styleBold('The planner asks: '), question]);
  if (options.answer) return options.answer;
  if (isInteractive()) return promptForText('Your answer: ', signal);
  throw new UserError(
    'The planner needs an answer, and stdin is not a terminal. Run the command again with --answer TEXT, or answer in the dashboard.',
    { code: 'answer_required' },
  );
}

async function createDraft(session: Session, goal: string, options: PlanOptions): Promise<Draft> {
  const { api, repo, signal } = session;
  const { id, intent } = await api.drafts.fromGoal({ repo, goal });
  if (intent) printToStderr(styleDim(intent.reason));
  let draft = await waitForPlanner(session, id);
  if (draft.state === 'question') {
    await api.drafts.answer({ repo, id, text: await getPlannerAnswer(draft.note ?? '', options, signal) });
    draft = await waitForPlanner(session, id);
  }
  if (draft.state !== 'editing') throw new UserError(draft.note ?? 'The planner stopped. Run the command again.');
  return draft;
}

export function draftPlan(goal: string, options: PlanOptions): Promise<void> {
  return runInSession(options, async (session) => {
    await grantTrust(session);
    const draft = await createDraft(session, goal, options);
    const check = await session.api.plans.check({ repo: session.repo, plan: draft.plan });
    if (!options.out || options.json) process.stdout.write(formatJson(draft.plan));
    if (options.out) await saveFile(options.out, formatJson(draft.plan));
    [
      ...formatPlanCheck(check),
      ...(draft.critique?.blockers ?? []).map((blocker) => formatWarning(`reviewer: ${blocker}`)),
      ...formatVerifyCommands(check.plan?.tasks ?? []),
      ...formatSteps(
        [{ command: 'run', names: [options.out ?? draft.id], description: 'launch the plan (not started yet)' }],
        options,
      ),
    ].forEach(printToStderr);
    setExitStatus(check.plan !== null);
  });
}
