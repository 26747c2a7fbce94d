import { isStopWord, splitWords } from '#shared/util/words.ts';
import { maskSecrets } from '#electron/platform/secrets/mask.ts';
import type { PlanningContext } from './context.ts';

const MAX_WORD_COUNT = 4;
const MAX_WORD_LENGTH = 16;

/** An id that is easy to type, from the first words of `text`: `fix-login-redirect`, then `fix-login-redirect-2`. */
function createReadableId(text: string, isTaken: (id: string) => boolean): string {
  const unaccented = text.slice(0, 500).normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const words = splitWords(unaccented).filter((word) => !isStopWord(word) && word.length <= MAX_WORD_LENGTH);
  const base = words.slice(0, MAX_WORD_COUNT).join('-') || 'task';
  let id = base;
  for (let number = 2; isTaken(id); number++) id = `${base}-${number}`;
  return id;
}

/** An id that no plan and no draft has, and that no other caller will be given. */
export async function reservePlanId(context: PlanningContext, text: string): Promise<string> {
  const masked = await maskSecrets(text);
  const store = await context.draftStore.load();
  return store.reserve(createReadableId(masked, (id) => context.registry.state.plans.has(id) || store.isReserved(id)));
}
