import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startJefe } from '#test/support/harness.ts';
import { runGit, makeTempDirectory } from '#test/support/repository.ts';

/**
 * A repository and its store, as `jefe run`, `approve`, `reject` and `cancel` left them in format 1. Only the paths were
 * changed, to /example, and the registry saved again. Every release must open it, so it is never made anew or edited.
 */
const FIXTURE = join(import.meta.dirname, '../../fixtures/format-1');

test('a repository from storage format 1 opens with its history, and its work continues', async () => {
  const repo = makeTempDirectory('format-1');
  runGit(repo, 'init', '-q', '-b', 'main');
  runGit(repo, 'fetch', '-q', '--update-head-ok', join(FIXTURE, 'repository.bundle'), 'refs/*:refs/*');
  runGit(repo, 'reset', '-q', '--hard');
  cpSync(join(FIXTURE, 'jefe'), join(repo, '.git', 'jefe'), { recursive: true });
  const jefe = await startJefe({ repo });

  const { tasks } = await jefe.api.plans.status({ repo, planId: 'notes' });
  expect(tasks.map(({ id, status, attempts }) => [id, status, attempts.length])).toEqual([
    ['survey', 'done', 1],
    ['mended', 'merged', 2],
    ['unwanted', 'rejected', 1],
    ['waiting', 'verified', 1],
    ['stuck', 'blocked', 3],
    ['dropped', 'cancelled', 0],
  ]);
  expect(await jefe.api.trace.search({ repo, text: 'oracle advises broken' })).toMatchObject([{ taskId: 'stuck' }]);
  expect((await jefe.api.plans.report({ repo, planId: 'notes' })).markdown).toContain('The notes are in notes/.');
  const { record, gates } = tasks[1]!.attempts[0]!;
  const transcript = await jefe.api.records.transcript({ repo, id: record });
  expect(transcript.content).toMatchObject([{ text: expect.stringContaining('Wrote notes/mended.txt') }]);
  const log = await jefe.api.records.log({ repo, id: gates.find(({ name }) => name === 'tests')!.log! });
  expect(log.content).toContain('BROKEN');

  expect((await jefe.approve('waiting')).waiting!.status).toBe('merged');
  expect(readFileSync(join(repo, 'notes/waiting.txt'), 'utf8')).toBe('waiting\n');
});
