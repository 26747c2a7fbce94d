import type { ContractRouterClient } from '@orpc/contract';
import { changes } from './changes.ts';
import { records, trace } from './history.ts';
import { drafts, roles } from './planning.ts';
import { plans } from './plans.ts';
import { repos, watch } from './repos.ts';
import { disk, settings } from './settings.ts';
import { tasks } from './tasks.ts';

/** Calls that the repository's owner answers. */
export const repositoryContract = { watch, plans, tasks, drafts, roles, changes, records, trace, settings, disk };

/** The one API. The dashboard, the command line and the MCP server are all its clients. */
export const contract = { repos, ...repositoryContract };

export type Api = ContractRouterClient<typeof contract>;
