import { execFileSync } from 'node:child_process';
import preset from '@commitlint/config-conventional';
import lint from '@commitlint/lint';
import { describe, expect, test } from 'vitest';
import type { Task } from '#shared/domain/task.ts';
import { buildCommitMessage } from '#electron/merge-queue/message.ts';
import { makeSavedAttempt } from '#test/support/history.ts';

function createMessage({ scope = 'Export invoices', id = 'a', subject = 'feat: export invoices' }) {
  const task = {
    id,
    planId: 'plan',
    role: 'developer',
    attempts: [makeSavedAttempt(id)],
    spec: { scope },
  } as unknown as Task;
  return buildCommitMessage(task, `Commit message: ${subject}`);
}

const listViolations = async (message: string) => (await lint(message, preset.rules)).errors.map(({ name }) => name);
const parseTrailers = (input: string) =>
  execFileSync('git', ['interpret-trailers', '--parse'], { input, encoding: 'utf8' });

describe("commitlint's conventional preset", () => {
  test.for([
    ['a long paragraph', { scope: 'Add a row of totals. '.repeat(30) }],
    ['an indented list item', { scope: `Do this:\n    - ${'item '.repeat(40)}` }],
    ['a long word', { scope: `Decode ${'x'.repeat(350)} too` }],
    ['text without spaces', { scope: '請求書😀'.repeat(90) }],
    ['a rule of dashes', { scope: `Before\n${'-'.repeat(100)}\n${'word '.repeat(14)}--- ${'word '.repeat(14)}` }],
    ['a long task id', { id: 'export-'.repeat(40) }],
    ['a long subject', { subject: `feat: ${'export '.repeat(30)}` }],
    ['a subject with a full stop', { subject: 'feat: export invoices.' }],
  ] as const)('accepts the message for %s, and git finds its trailers', async ([, input]) => {
    const message = createMessage(input);
    expect(await listViolations(message)).toEqual([]);
    expect(Buffer.from(message).toString()).toBe(message);
    expect(parseTrailers(message)).toMatch(/^Jefe-Plan: plan\nJefe-Task: .+\nJefe-Role: developer\n/);
  });

  test('still rejects a subject without a type', async () => {
    expect(await listViolations(createMessage({ subject: 'Export invoices' }))).toContain('type-empty');
  });
});

test('wrapping preserves short lines, every word, and a URL within the limit', () => {
  const url = `https://example.invalid/${'a'.repeat(70)}`;
  const scope = `Steps:\n\n    indented code\n\nRead ${url} and ${'more '.repeat(30)}`.trim();
  const message = createMessage({ scope });
  expect(message).toContain(`Steps:\n\n    indented code\n\nRead\n${url}\nand`);
  expect(message.replace(/\s+/g, ' ')).toContain(scope.replace(/\s+/g, ' '));
});
