import { expect } from 'vitest';

/**
 * For `toThrow`: matches a `UserError` with `code`, thrown directly or through the API, whose message contains each of
 * `values`.
 */
export function matchError(code: string, ...values: (string | RegExp)[]) {
  return expect.toSatisfy(
    (error: { code?: string; data?: { code?: string }; message: string }) =>
      (error.data?.code ?? error.code) === code &&
      values.every((value) => (typeof value === 'string' ? error.message.includes(value) : value.test(error.message))),
    `an error with code ${code} that mentions ${values.join(', ')}`,
  );
}
