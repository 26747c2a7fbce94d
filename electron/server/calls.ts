import { isContractProcedure, type AnyContractRouter } from '@orpc/contract';
import { call, getRouter, isProcedure, os, type AnyRouter } from '@orpc/server';
import { createClientError } from './errors.ts';

/** One API call, local or remote. */
export interface Call {
  path: readonly string[];
  input: unknown;
  signal?: AbortSignal;
}

export type CallHandler = (call: Call) => Promise<unknown>;

export const getCallName = ({ path }: Call): string => path.join('.');

export function isStream(output: unknown): output is AsyncIterable<unknown> {
  return typeof output === 'object' && output !== null && Symbol.asyncIterator in output;
}

export async function* mapStreamErrors(
  stream: AsyncIterable<unknown>,
  map: (error: unknown) => unknown,
): AsyncGenerator<unknown> {
  try {
    yield* stream;
  } catch (error) {
    throw map(error);
  }
}

/**
 * Returns a router for `contract` that forwards every call to `handleCall`. The implementing procedure validates the
 * input.
 */
export function createForwardingRouter(
  contract: AnyContractRouter,
  handleCall: CallHandler,
  path: readonly string[] = [],
): AnyRouter {
  if (!isContractProcedure(contract)) {
    return Object.fromEntries(
      Object.entries(contract).map(([name, part]) => [name, createForwardingRouter(part, handleCall, [...path, name])]),
    );
  }
  return os.handler(async ({ input, signal }) => {
    try {
      const output = await handleCall({ path, input, signal });
      return isStream(output) ? mapStreamErrors(output, createClientError) : output;
    } catch (error) {
      throw createClientError(error);
    }
  });
}

export function callRouter(router: AnyRouter, { path, input, signal }: Call, context: object = {}): Promise<unknown> {
  const procedure = getRouter(router, path);
  if (!isProcedure(procedure)) throw new Error(`The API has no procedure ${path.join('.')}.`);
  return call(procedure, input, { context, path, signal });
}
