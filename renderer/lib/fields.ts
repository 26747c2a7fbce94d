import type { Violation } from '#shared/contracts/violations.ts';

/** An object as a form stores it: possibly invalid until its contract has been checked. */
export type Fields = Record<string, unknown>;

/** Undefined takes a field out. */
export function mergeFields(fields: Fields, change: Fields): Fields {
  return Object.fromEntries(Object.entries({ ...fields, ...change }).filter(([, value]) => value !== undefined));
}

function isWithinField({ path }: Violation, field: string): boolean {
  return path === field || path.startsWith(`${field}.`) || path.startsWith(`${field}[`);
}

/** The first violation of a field or of a part of it, as a sentence to show under the field. */
export function findFieldError(violations: readonly Violation[], field: string): string | undefined {
  const message = violations.find((violation) => isWithinField(violation, field))?.message;
  return message
    ?.replace(/^(?=must |is |has )/, 'This ')
    .replace(/^(?=an? |no |there )./, (first) => first.toUpperCase());
}
