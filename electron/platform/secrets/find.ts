import { setImmediate } from 'node:timers/promises';
import { findVariableValues } from './variable-values.ts';
import { findWithPatterns, PATTERNS } from './patterns.ts';
import { findWithPreset, PRESET_RULES } from './preset.ts';
import { findPrivateKeys, PRIVATE_KEY_PREFILTER } from './private-keys.ts';
import type { Secret } from './secret.ts';

export const SLICE_LENGTH = 48 * 1024;
/** A slice is read with margins: more than any label before a secret, and than any secret after its start. */
const LEADING_MARGIN = 1024;
const TRAILING_MARGIN = 16 * 1024;

const PREFILTERS = [...Object.values(PRESET_RULES), ...PATTERNS].map(({ prefilter }) => prefilter.source);
const ANY_PREFILTER = new RegExp([...new Set(PREFILTERS), PRIVATE_KEY_PREFILTER.source].join('|'));

/** Escapes in JSON and color codes end in a letter, which would hide the start of a token that follows. */
function blankEscapes(text: string): string {
  // oxlint-disable-next-line no-control-regex
  return text.replace(/\\[nr]|\\t|(?:\x1b|\\u001b)\[[\d;]{0,20}[mK]/g, (escape) =>
    escape === '\\n' ? ' \n' : ' '.repeat(escape.length),
  );
}

function findInText(text: string): Secret[] {
  const variableSecrets = findVariableValues(text);
  if (!ANY_PREFILTER.test(text)) return variableSecrets;
  const plain = blankEscapes(text);
  return [...findWithPreset(plain), ...findWithPatterns(plain), ...findPrivateKeys(plain), ...variableSecrets];
}

/** False for nearly all ordinary text, at the cost of one pass and no promise. */
export function mayContainSecret(text: string): boolean {
  return text.length > SLICE_LENGTH || ANY_PREFILTER.test(text) || findVariableValues(text).length > 0;
}

/** Returns the secrets that start in the slice of `text` at index `from`. */
function findInSlice(text: string, from: number): Secret[] {
  const offset = Math.max(0, from - LEADING_MARGIN);
  return findInText(text.slice(offset, from + SLICE_LENGTH + TRAILING_MARGIN)).flatMap((secret) => {
    const spans = secret.spans.map(([start, end]) => [start + offset, end + offset] as const);
    const start = spans[0]?.[0] ?? -1;
    return start >= from && start < from + SLICE_LENGTH ? [{ ...secret, spans }] : [];
  });
}

/** Every secret in the text. Two rules may report the same one. Yields to the event loop between slices. */
export async function findSecrets(text: string): Promise<Secret[]> {
  const slices: Secret[][] = [];
  for (let from = 0; from < text.length; from += SLICE_LENGTH) {
    if (from > 0) await setImmediate();
    slices.push(findInSlice(text, from));
  }
  return slices.flat();
}

/** Like `findSecrets`, for a short `text`. */
export function findSecretsSync(text: string): Secret[] {
  const length = Math.ceil(text.length / SLICE_LENGTH);
  return Array.from({ length }, (_, index) => findInSlice(text, index * SLICE_LENGTH)).flat();
}
