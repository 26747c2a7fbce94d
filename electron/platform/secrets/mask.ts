import { UserError } from '#shared/util/errors.ts';
import { MASK } from '#shared/util/mask.ts';
import { findSecrets, findSecretsSync, mayContainSecret } from './find.ts';
import { getKeyContext } from './private-keys.ts';
import type { Secret, Span } from './secret.ts';

/** Matches the characters with which a shell starts another command or a redirection. */
const SHELL_OPERATOR = /[`;|&<>(]/;

/** Returns the spans of `secrets` in order, with overlapping ones merged. */
function mergeSpans(secrets: readonly Secret[]): Span[] {
  const merged: [number, number][] = [];
  for (const [start, end] of secrets.flatMap(({ spans }) => spans).sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

function maskSpans(text: string, spans: readonly Span[]): string {
  const parts = spans.map(([start], index) => text.slice(spans[index - 1]?.[1] ?? 0, start) + MASK);
  return parts.join('') + text.slice(spans.at(-1)?.[1] ?? 0);
}

/** The text with each secret's value replaced. Every line stays where it was. */
export async function maskSecrets(text: string): Promise<string> {
  return mayContainSecret(text) ? maskSpans(text, mergeSpans(await findSecrets(text))) : text;
}

/** Like `maskSecrets`, for a short `text`. */
export function maskSecretsSync(text: string): string {
  return mayContainSecret(text) ? maskSpans(text, mergeSpans(findSecretsSync(text))) : text;
}

/** Masks a `command` that the user is asked to authorize. A value that could hide a second command stays visible. */
export function maskCommand(command: string): string {
  const spans = mergeSpans(findSecretsSync(command));
  return maskSpans(
    command,
    spans.filter((span) => !SHELL_OPERATOR.test(command.slice(...span))),
  );
}

/**
 * Returns `edited`, an edit of the masked form of one of `originals`, with each mask replaced by its value. Throws a
 * `UserError` unless the masks correspond to exactly one list of values.
 */
export function restoreMaskedValues(edited: string, originals: readonly string[]): string {
  const [first = '', ...rest] = edited.split(MASK);
  if (rest.length === 0) return edited;
  const [values, ...alternatives] = originals
    .map((original) => mergeSpans(findSecretsSync(original)).map((span) => original.slice(...span)))
    .filter(({ length }) => length === rest.length);
  if (!values || alternatives.some((other) => other.join('\0') !== values.join('\0')))
    throw new UserError(`The command contains ${MASK} instead of a secret. Enter the value.`, { code: 'masked_value' });
  return first + rest.map((part, index) => values[index] + part).join('');
}

/** Returns a function that masks consecutive chunks of whole lines. It finds a key's last line in a chunk of its own. */
export function createStreamMasker(): (lines: string) => Promise<string> {
  let context = '';
  return async (lines) => {
    const previousLine = context;
    context = getKeyContext(lines);
    const masked = await maskSecrets(previousLine + lines);
    return previousLine ? masked.slice(masked.indexOf('\n') + 1) : masked;
  };
}

function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)]));
}

function* listPossibleSecrets(value: unknown): Generator<string> {
  if (typeof value === 'string' && mayContainSecret(value)) yield value;
  if (typeof value !== 'object' || value === null) return;
  for (const item of Object.values(value)) yield* listPossibleSecrets(item);
}

/** Masks every string in JSON-like data, which itself is left as it was. */
export async function maskSecretsDeep<T>(value: T): Promise<T> {
  const masked = new Map<string, string>();
  for (const text of new Set(listPossibleSecrets(value))) masked.set(text, await maskSecrets(text));
  return masked.size === 0 ? value : (mapStrings(value, (text) => masked.get(text) ?? text) as T);
}
