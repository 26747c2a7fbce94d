import { UserError } from '#shared/util/errors.ts';
import { findCheckout } from '#electron/server/checkout.ts';
import type { Options } from './options.ts';

/** Returns the checkout's root, or null outside a repository. Throws if an explicit `repo` is not a checkout. */
export async function findOptionalCheckout({ repo }: Options): Promise<string | null> {
  try {
    return (await findCheckout(repo ?? '.')).root;
  } catch (error) {
    if (repo === undefined && error instanceof UserError) return null;
    throw error;
  }
}
