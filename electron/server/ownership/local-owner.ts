import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { repositoryContract } from '#shared/api/contract.ts';
import type { Engine } from '#electron/engine/engine.ts';
import { openEngine } from '#electron/engine/open.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { checkFormat } from '#electron/registry/read-state.ts';
import { isReadOnlyCall } from '../call-kinds.ts';
import { callRouter, createForwardingRouter, type Call } from '../calls.ts';
import { listenOnLoopback } from '../loopback.ts';
import { ownerRouter } from '../procedures/router.ts';
import { releaseLock, tryAcquireLock } from './owner-lock.ts';
import { type ApiHostOptions, CLEAN_SHUTDOWN_CODE, type Owner } from './owner.ts';

/** `finish` calls `onWait` only after this delay. */
const WAIT_NOTICE_DELAY_MS = 1_000;

const waitForever = (): Promise<never> => new Promise(() => undefined);

/** Makes this process the owner of `repository`. Returns null if another process acquires `generation` first. */
export async function becomeOwner(
  repository: Repository,
  generation: number,
  options: ApiHostOptions,
): Promise<Owner | null> {
  const { root, storeDir } = repository;
  const inFlight = new Map<Promise<unknown>, Call>();
  let closing: Promise<void> | undefined;
  let acceptedCallCount = 0;

  // Check the format first: no lock file may be written into a newer release's store.
  await checkFormat(storeDir);
  // Listen first, so that a lock file never names an unreachable owner.
  const server = await listenOnLoopback(createForwardingRouter(repositoryContract, handleClientCall));
  const { port, token, proof } = server;
  const acquired = tryAcquireLock(storeDir, generation, { pid: process.pid, port, token, proof, root });
  const opened = acquired.then((isAcquired) => (isAcquired ? openEngine(repository, { mode: options.mode }) : null));

  async function run(call: Call, engine: Engine): Promise<unknown> {
    const output = callRouter(ownerRouter, call, { engine });
    inFlight.set(output, call);
    acceptedCallCount++;
    try {
      return await output;
    } finally {
      inFlight.delete(output);
    }
  }

  /** Handles a remote client's call. During shutdown it does not respond, and the client retries on the next owner. */
  async function handleClientCall(call: Call): Promise<unknown> {
    const engine = await opened.catch(() => null);
    if (!engine || closing) return waitForever();
    return run(call, engine).finally(() => (closing && isReadOnlyCall(call) ? waitForever() : undefined));
  }

  async function shutDown(engine: Engine | null): Promise<void> {
    try {
      await engine?.close();
    } finally {
      if (await acquired.catch(() => false)) await releaseLock(storeDir, generation);
      const isClean = [...inFlight.values()].every(isReadOnlyCall);
      // Responses are encoded asynchronously, and must be sent before the close frame.
      await yieldToEventLoop();
      await server.close(isClean ? CLEAN_SHUTDOWN_CODE : undefined);
    }
  }

  const engine = await opened.catch(async (error: unknown) => {
    await shutDown(null);
    throw error;
  });
  if (!engine) return shutDown(null).then(() => null);
  const close = (): Promise<void> => (closing ??= shutDown(engine));

  const waitUntilIdle = async (): Promise<void> => {
    const planning = (await engine.drafts.list()).filter(({ state }) => state === 'planning');
    const planners = planning.map(({ id }) => ({ path: ['drafts', 'waitUntilIdle'], input: { repo: root, id } }));
    await Promise.allSettled([...inFlight.keys(), ...planners.map((call) => run(call, engine))]);
    await engine.loop.waitUntilIdle();
  };

  async function finish(onWait: () => void): Promise<void> {
    const notice = setTimeout(onWait, WAIT_NOTICE_DELAY_MS);
    try {
      for (let seen = -1; seen !== acceptedCallCount && !closing;) {
        seen = acceptedCallCount;
        await waitUntilIdle();
      }
    } finally {
      clearTimeout(notice);
      await close();
    }
  }

  return { root, handleCall: (call) => run(call, engine), isGone: () => closing !== undefined, finish, close };
}
