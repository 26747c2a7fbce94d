import { createPlanEvent } from '#shared/domain/event-factories.ts';
import type { Plan } from '#shared/domain/plan.ts';
import { listPlanTasks } from '#shared/domain/state.ts';
import { getErrorMessage, UserError } from '#shared/util/errors.ts';
import { getFirstLine, truncate } from '#shared/util/text.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { readGitOutput } from '#electron/platform/git/run.ts';
import { superviseProcess } from '#electron/platform/process/supervise.ts';
import { maskSecrets } from '#electron/platform/secrets/mask.ts';
import type { SettingsStore } from '#electron/project/settings/settings-store.ts';
import type { Registry } from '#electron/registry/registry.ts';

/** GitHub rejects a longer body. */
const MAX_BODY_LENGTH = 65_536;
const TIMEOUT_MS = 30 * 60_000;

export interface PublishingContext {
  repository: Repository;
  registry: Registry;
  settings: SettingsStore;
  /** Returns the Markdown for the body of the plan's pull request. */
  buildReport(plan: Plan): Promise<string>;
}

async function openWithGh(context: PublishingContext, plan: Plan, base: string, signal: AbortSignal): Promise<string> {
  const { root, gitDir } = context.repository;
  const body = await context.buildReport(plan);
  const values = [
    `--base=${base}`,
    `--head=${plan.target}`,
    `--title=${getFirstLine(plan.goal, 120)}`,
    '--body-file=-',
  ];
  let output = '';
  const collect = (text: string): void => void (output = (output + text).slice(-4_000));
  const gh = superviseProcess({
    command: ['gh', 'pr', 'create', ...values],
    cwd: root,
    env: { GH_PROMPT_DISABLED: '1' },
    repository: gitDir,
    onStdout: collect,
    onStderr: collect,
  });
  gh.stdin.end(truncate(body, MAX_BODY_LENGTH));
  signal.addEventListener('abort', () => gh.stop(), { once: true });
  const { code, error } = await gh.finished;
  const url = output.match(/https?:\/\/\S+\/pull\/\d+/g)?.at(-1);
  if (url && (code === 0 || output.includes('already exists'))) return url;
  const cause = error
    ? 'gh could not be started. Install it and run "gh auth login".'
    : `gh reported: ${output.trim()}`;
  throw new UserError(`${plan.target} was pushed, but no pull request was opened. ${cause}`, {
    code: 'pull_request_failed',
  });
}

/** Pushes the plan's own branch, and opens its pull request unless it has one. */
export async function publishPlan(context: PublishingContext, planId: string, stop: AbortSignal): Promise<string> {
  const { repository, registry } = context;
  const plan = context.registry.getPlan(planId);
  const { pullRequest, target } = plan;
  if (!pullRequest) {
    throw new UserError(
      `Cannot publish plan "${planId}": it merges directly into ${target}. Set "landing" to "pull-request" before a launch.`,
      { code: 'no_pull_request' },
    );
  }
  if (!listPlanTasks(registry.state, planId).some(({ status }) => status === 'merged')) {
    throw new UserError(
      `Cannot publish plan "${planId}": no task is merged into ${target} yet. Approve its tasks first.`,
      { code: 'nothing_to_publish' },
    );
  }
  const signal = AbortSignal.any([stop, AbortSignal.timeout(TIMEOUT_MS)]);
  try {
    const { remote } = (await context.settings.requireTrust()).effective;
    const refspec = `refs/heads/${target}:refs/heads/${target}`;
    await readGitOutput(repository.root, ['push', '-q', '--no-follow-tags', '--', remote, refspec], {
      hooks: true,
      signal,
    });
    const url = pullRequest.url ?? (await openWithGh(context, plan, pullRequest.base, signal));
    const message = `${target} was pushed to ${remote}. Its pull request is ${url}`;
    registry.appendEvents(
      createPlanEvent(plan, 'merge.published', message, { pullRequest: { ...pullRequest, url, error: null } }),
    );
    return url;
  } catch (cause) {
    stop.throwIfAborted();
    const error = await maskSecrets(`${getErrorMessage(cause)}\nFix that, then publish the plan again.`);
    registry.appendEvents(
      createPlanEvent(plan, 'merge.publish_failed', error, { pullRequest: { ...pullRequest, error } }),
    );
    throw new UserError(error, { cause });
  }
}
