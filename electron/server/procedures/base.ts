import { implement } from '@orpc/server';
import { repositoryContract } from '#shared/api/contract.ts';
import type { Engine } from '#electron/engine/engine.ts';
import { maskRecord } from '#electron/registry/record-masking.ts';

export interface OwnerContext {
  engine: Engine;
}

/** Builds the procedures that a repository's owner implements. */
export const owner = implement(repositoryContract).$context<OwnerContext>();

/** Like `owner`, for procedures that return plans or tasks. The engine's own have their commands unmasked. */
export const maskingOwner = owner.use(async ({ next }) => {
  const result = await next();
  return { ...result, output: maskRecord(result.output) };
});
