import { ORPCError } from '@orpc/client';
import { ValidationError } from '@orpc/contract';
import { toDotPath } from 'zod/v4/core';
import { formatViolation } from '#shared/contracts/violations.ts';
import { getErrorMessage, UserError } from '#shared/util/errors.ts';
import { maskSecretsSync } from '#electron/platform/secrets/mask.ts';

const OWNER_GONE = 'OWNER_GONE';

/**
 * Returns the error for an owner that exited before responding. `unapplied` is true if the call certainly had no
 * effect.
 */
export function createOwnerGoneError(unapplied: boolean): Error {
  return new ORPCError(OWNER_GONE, {
    status: 503,
    data: { unapplied },
    message: 'The Jefe process that owned this repository exited before responding. Check the status, then try again.',
  });
}

export function isOwnerGone(error: unknown): error is ORPCError<string, { unapplied: boolean }> {
  return error instanceof ORPCError && error.code === OWNER_GONE;
}

/** oRPC hides the message of any error but its own. Every client is the user's, so each gets the real one. */
export function createClientError(error: unknown): Error {
  if (!(error instanceof ORPCError)) {
    const code = error instanceof UserError ? 'BAD_REQUEST' : 'INTERNAL_SERVER_ERROR';
    const data = error instanceof UserError ? { code: error.code } : undefined;
    return new ORPCError(code, { message: maskSecretsSync(getErrorMessage(error)), data, cause: error });
  }
  if (!(error.cause instanceof ValidationError)) return error;
  const lines = error.cause.issues.map(({ path = [], message }) => formatViolation({ path: toDotPath(path), message }));
  return new ORPCError(error.code, { message: lines.join('\n') });
}
