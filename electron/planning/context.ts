import type { AdvisoryRequest, Consultation } from '#shared/domain/plan.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import type { SettingsStore } from '#electron/project/settings/settings-store.ts';
import type { DraftStore } from '#electron/registry/draft-store.ts';
import type { Registry } from '#electron/registry/registry.ts';

/** What checking a plan needs. */
export interface PlanCheckContext {
  repository: Repository;
  registry: Registry;
  settings: SettingsStore;
}

/** What drafting a plan needs. */
export interface PlanningContext extends PlanCheckContext {
  draftStore: DraftStore;
  /** Rejects with a `UserError` when the agent gives no answer. */
  runAdvisoryAgent(request: AdvisoryRequest): Promise<{ answer: string; consultation: Consultation }>;
}
