import { maskRecord } from '#electron/registry/record-masking.ts';
import { owner } from './base.ts';

export const watch = owner.watch.handler(async function* ({ context: { engine }, input, signal }) {
  const removeClient = input.attended ? engine.agents.clients.addClient() : undefined;
  try {
    for await (const update of engine.updates.watch(() => engine.drafts.list(), signal)) {
      // Activities come from masked transcripts, and a draft's plan is edited as typed.
      const { plans, tasks, live } = update;
      yield { ...update, ...maskRecord({ plans, tasks, ...(live && { live }) }) };
    }
  } finally {
    removeClient?.();
  }
});
