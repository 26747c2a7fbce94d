import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { suggestNearestName } from './nearest.ts';
import type { Checked, Violation } from './violations.ts';

const MAX_WARNING_COUNT = 100;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A value as a message shows it. */
export function quoteValue(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value);
  if (Array.isArray(value)) return 'a list';
  return isRecord(value) ? 'an object' : String(value);
}

function formatFieldPath(path: readonly PropertyKey[]): string {
  return toDotPath(path.map((part) => (typeof part === 'string' ? part.slice(0, 80) : part)));
}

function formatIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is required';
  const unit = { string: ' characters', array: ' items' }[String(issue.origin)];
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}, not ${quoteValue(issue.input)}`;
    case 'invalid_value':
      return `must be ${issue.values.map(quoteValue).join(' or ')}, not ${quoteValue(issue.input)}`;
    case 'too_small':
      return unit ? 'must not be empty' : `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      return `must ${unit ? 'have' : 'be'} at most ${issue.maximum.toLocaleString('en-US')}${unit ?? ''}`;
    default:
      return undefined;
  }
}

function* findUnknownFields(schema: z.core.$ZodType, value: unknown, path: PropertyKey[]): Generator<Violation> {
  if (schema instanceof z.ZodOptional) {
    yield* findUnknownFields(schema.unwrap(), value, path);
  } else if (schema instanceof z.ZodArray && Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* findUnknownFields(schema.element, item, [...path, index]);
  } else if (schema instanceof z.ZodRecord && isRecord(value)) {
    for (const [key, item] of Object.entries(value)) yield* findUnknownFields(schema.valueType, item, [...path, key]);
  } else if (schema instanceof z.ZodObject && isRecord(value)) {
    for (const [key, item] of Object.entries(value)) {
      if (Object.hasOwn(schema.shape, key)) {
        yield* findUnknownFields(schema.shape[key], item, [...path, key]);
      } else if (key !== '$schema') {
        const message = `is not a known field and is ignored${suggestNearestName(key, Object.keys(schema.shape))}`;
        yield { path: formatFieldPath([...path, key]), message };
      }
    }
  }
}

/** Checks `input` against a schema: every violation in plain words, and a warning for each unknown field. */
export function checkShape<Value>(schema: z.ZodType<Value>, input: unknown): Checked<Value> {
  const parsed = schema.safeParse(input, { error: formatIssue });
  const firstByField = new Map<string, Violation>();
  for (const issue of parsed.error?.issues ?? []) {
    const path = formatFieldPath(issue.path);
    const message = path ? issue.message : `the top level ${issue.message}`;
    if (!firstByField.has(path)) firstByField.set(path, { path, message });
  }
  const warnings: Violation[] = [];
  for (const warning of findUnknownFields(schema, input, [])) if (warnings.push(warning) === MAX_WARNING_COUNT) break;
  return { value: parsed.success ? parsed.data : null, violations: [...firstByField.values()], warnings };
}
