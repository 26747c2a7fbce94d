import type { Secret } from './secret.ts';

const SECRET_NAME = /(?:^|_)(?:API_?KEY|ACCESS_KEY|SECRET(?:_KEY)?|TOKEN|TOKEN_BEDROCK|PASSWORD)$/i;
/** Shorter values are placeholders such as "none", and would match ordinary words. */
const MIN_VALUE_LENGTH = 12;
/** Reading the whole environment costs far more than scanning a line. */
const REREAD_AFTER_MS = 1000;

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

const namesByValue = new Map<string, string>();
let readAt = -Infinity;

/** From now on these variables' secret values are recognized, whatever their shape. */
export function registerSecretValues(variables: Record<string, string | undefined>): void {
  for (const [name, value = ''] of Object.entries(variables)) {
    if (isSecretName(name) && value.length >= MIN_VALUE_LENGTH && !/\s/.test(value)) namesByValue.set(value, name);
  }
}

/** From now on `value` is recognized, and reported as the value of `name`. */
export function registerSecretValue(name: string, value: string): void {
  namesByValue.set(value, name);
}

/** The count only grows, so a scan's result is valid while the count is the same. */
export const getSecretValueCount = (): number => namesByValue.size;

export function findVariableValues(text: string): Secret[] {
  if (performance.now() - readAt > REREAD_AFTER_MS) {
    registerSecretValues(process.env);
    readAt = performance.now();
  }
  const secrets: Secret[] = [];
  for (const [value, name] of namesByValue) {
    for (let index = text.indexOf(value); index >= 0; index = text.indexOf(value, index + value.length)) {
      // A value without a digit is probably a placeholder that the project's own files also contain.
      secrets.push({
        kind: `value of ${name}`,
        spans: [[index, index + value.length]],
        isUncertain: !/\d/.test(value),
      });
    }
  }
  return secrets;
}
