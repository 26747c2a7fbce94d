import type { Notice, Plan } from '#shared/domain/plan.ts';
import { getLastAttempt, type Task } from '#shared/domain/task.ts';
import { formatTokens, formatUsd, sumCosts } from '#shared/domain/usage.ts';
import { formatList } from '#shared/util/text.ts';
import { reportsUsage } from '#electron/agents/drivers.ts';
import type { TrustedSettings } from '#electron/project/settings/settings-store.ts';
import type { AgentContext } from './context.ts';

/** Why the plan may start no new attempt; null while its budget lasts. Running agents count with what they have spent. */
export function findBudgetOverrun(context: AgentContext, plan: Plan, tasks: readonly Task[]): string | null {
  const { budgetUsd, budgetTokens, agents } = context.settings.trusted.settings;
  if (!budgetUsd && !budgetTokens) return null;
  const running = tasks.flatMap((task) => {
    const usage = context.agents.activities.activity.get(task.key)?.usage;
    return usage ? [{ agent: getLastAttempt(task)?.agent ?? '', usage }] : [];
  });
  const runs = [...tasks.flatMap(({ attempts }) => attempts), ...plan.consultations, ...running];
  const isCappedInDollars = (name: string | null): boolean => {
    const config = name === null ? undefined : agents[name];
    return Boolean(budgetUsd && config && reportsUsage(config).usd);
  };
  const { usd } = sumCosts(runs.map(({ usage }) => usage));
  const { tokens } = sumCosts(runs.flatMap(({ agent, usage }) => (isCappedInDollars(agent) ? [] : [usage])));
  if (budgetUsd && (usd ?? 0) >= budgetUsd) {
    return `The plan has spent ${formatUsd({ usd, tokens })} of its budget of $${budgetUsd}. Raise budgetUsd to continue.`;
  }
  if (budgetTokens && (tokens ?? 0) >= budgetTokens) {
    return `The plan has used ${formatTokens({ usd, tokens })} of its budget of ${budgetTokens} tokens. Raise budgetTokens to continue.`;
  }
  return null;
}

/** Names the agents that no budget stops, when the user has set one. */
export function listUncappedNotices({ settings }: TrustedSettings, agents: readonly string[]): Notice[] {
  const { budgetUsd, budgetTokens } = settings;
  const uncapped = [...new Set(agents)].filter((name) => {
    const config = settings.agents[name];
    const reports = config && reportsUsage(config);
    return reports && !(budgetUsd && reports.usd) && !(budgetTokens && reports.tokens);
  });
  if ((!budgetUsd && !budgetTokens) || uncapped.length === 0) return [];
  const advice = budgetTokens ? '' : ' budgetTokens caps agents that report only tokens.';
  const message = `The budget does not cap ${formatList(uncapped, 8)}: Jefe cannot count on a report of what it spends.${advice}`;
  return [{ code: 'uncapped_agents', message }];
}
