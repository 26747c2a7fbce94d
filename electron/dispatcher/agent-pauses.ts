import { describeEvent, type EventDescription } from '#shared/domain/event-codes.ts';
import type { AgentPause } from '#shared/domain/events.ts';
import type { Registry } from '#electron/registry/registry.ts';

const FIRST_BACKOFF_MS = 60_000;
const MAX_BACKOFF_MS = 30 * 60_000;
const MIN_PAUSE_MS = 1_000;
const MAX_PAUSE_MS = 8 * 24 * 3_600_000;

/** The agents that hit a rate limit, and when each may start again. The journal stores them. */
export class AgentPauses {
  readonly #registry: Registry;
  readonly #onResume: () => void;
  #timer: NodeJS.Timeout | undefined;

  constructor(registry: Registry, onResume: () => void) {
    this.#registry = registry;
    this.#onResume = onResume;
    this.#scheduleResume();
  }

  /**
   * Pauses `agent` until `statedTime`, and returns when it resumes. Where the agent states no time, or the time was
   * wrong, each consecutive pause is twice as long.
   */
  pause(agent: string, statedTime: number | null): number {
    const resumeTime = this.getResumeTime(agent);
    if (resumeTime) return resumeTime;
    const count = this.#registry.state.agentPauses.get(agent)?.consecutiveCount ?? 0;
    const backoffMs = Math.min((statedTime ? MIN_PAUSE_MS : FIRST_BACKOFF_MS) * 2 ** count, MAX_BACKOFF_MS);
    const until = Date.now() + Math.min(Math.max((statedTime ?? 0) - Date.now(), backoffMs), MAX_PAUSE_MS);
    const message = `${agent} hit a rate limit, and is paused until ${new Date(until).toISOString()}.`;
    this.#save(agent, { until, consecutiveCount: count + 1 }, describeEvent('wait.rate_limited', message));
    return until;
  }

  /** Ends the pause of `agent` early. */
  resume(agent: string): void {
    const pause = this.#registry.state.agentPauses.get(agent);
    if (!pause || !this.getResumeTime(agent)) return;
    this.#save(
      agent,
      { ...pause, until: 0 },
      describeEvent('wait.rate_limit_ended', `You ended the pause of ${agent}.`),
    );
  }

  /** Starts the backoff of `agent` from its shortest again, since it has answered. A pause in progress continues. */
  resetBackoff(agent: string): void {
    if (!this.#registry.state.agentPauses.get(agent)?.consecutiveCount) return;
    const until = this.getResumeTime(agent);
    const description = describeEvent('wait.rate_limit_ended', `${agent} answered after its rate limit.`);
    this.#save(agent, until ? { until, consecutiveCount: 0 } : null, description);
  }

  /** Returns null unless `agent` is paused now. */
  getResumeTime(agent: string): number | null {
    const until = this.#registry.state.agentPauses.get(agent)?.until ?? 0;
    return until > Date.now() ? until : null;
  }

  list(): { agent: string; until: number }[] {
    return [...this.#registry.state.agentPauses].flatMap(([agent, { until }]) =>
      until > Date.now() ? [{ agent, until }] : [],
    );
  }

  close(): void {
    clearTimeout(this.#timer);
  }

  #save(agent: string, pause: AgentPause | null, description: EventDescription): void {
    this.#registry.appendEvents({ type: 'agent.changed', agent, pause, ...description });
    this.#scheduleResume();
  }

  #scheduleResume(): void {
    clearTimeout(this.#timer);
    const resumeTimes = this.list().map(({ until }) => until);
    if (resumeTimes.length === 0) return;
    this.#timer = setTimeout(
      () => {
        this.#scheduleResume();
        this.#onResume();
      },
      Math.min(...resumeTimes) - Date.now(),
    );
  }
}
