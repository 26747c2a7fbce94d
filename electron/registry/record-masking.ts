import { maskSecretsSync } from '#electron/platform/secrets/mask.ts';

/** Clients and indexes refer to records by these fields, so they are never masked. */
const IDENTIFIER_FIELDS = new Set(
  'key keys id planId taskId dependsOn after sharedWith type code reasonCode hash base head tip record log'.split(' '),
);
/** No secret is shorter. */
const MIN_SECRET_LENGTH = 8;

/** The masked form of each stored text that contains a secret. It stays masked even if the secret is no longer detected. */
export const maskedTexts = new Map<string, string>();

export type FieldPath = string[];

/** Returns `value` with `replace` applied to its strings, except identifiers. Unchanged parts keep their identity. */
export function replaceStrings<Value>(
  value: Value,
  replace: (text: string, path: Readonly<FieldPath>) => string,
  path: FieldPath = [],
): Value {
  if (typeof value === 'string') return (value.length < MIN_SECRET_LENGTH ? value : replace(value, path)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  let copy: object | undefined;
  for (const field of Object.keys(value)) {
    // The keys of these maps are the user's names for gates.
    const isUserKey = path.at(-1) === 'checks' || path.at(-1) === 'commandOverrides';
    if (IDENTIFIER_FIELDS.has(field) && !isUserKey) continue;
    const item: unknown = Reflect.get(value, field);
    path.push(field);
    const replaced = replaceStrings(item, replace, path);
    path.pop();
    if (!Object.is(replaced, item))
      Reflect.set((copy ??= Array.isArray(value) ? [...value] : { ...value }), field, replaced);
  }
  return (copy ?? value) as Value;
}

export const maskText = (text: string): string => maskedTexts.get(text) ?? maskSecretsSync(text);

/** Masks the secrets in the plans, tasks and events that `value` contains, for display. */
export function maskRecord<Value>(value: Value): Value {
  return replaceStrings(value, maskText);
}
