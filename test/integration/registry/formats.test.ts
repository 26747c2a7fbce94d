import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readState } from '#electron/registry/read-state.ts';
import { openRegistry } from '#electron/registry/registry.ts';
import { makePlan, startJefe, makePlanTask } from '#test/support/harness.ts';
import { runGit, makeTempDirectory } from '#test/support/repository.ts';

/**
 * Each fixture is a repository and its store after the same commands, in one format: a stacked task, a blocked one, a
 * takeover that was merged and undone, and an open takeover. Beside them is what `jefe trace --format json` printed.
 * Only the paths were changed, to /example. Every release must open them, so they are never made again or edited.
 */
const FIXTURES = join(import.meta.dirname, '../../fixtures');

function restoreFixture(name: string) {
  const repo = makeTempDirectory(name);
  const storeDirectory = join(repo, '.git', 'jefe');
  runGit(repo, 'init', '-q', '-b', 'main');
  runGit(repo, 'fetch', '-q', '--update-head-ok', join(FIXTURES, name, 'repository.bundle'), 'refs/*:refs/*');
  runGit(repo, 'reset', '-q', '--hard');
  cpSync(join(FIXTURES, name, 'jefe'), storeDirectory, { recursive: true });
  return { repo, storeDirectory, journalPath: join(storeDirectory, 'journal.jsonl') };
}

describe.for(['format-1-manual', 'format-2'])('the store %s', (name) => {
  test('exports every field that it did when it was written', async () => {
    const { repo } = restoreFixture(name);
    const { api } = await startJefe({ repo });
    for (const planId of ['shop', 'undo-manual']) {
      const expected = JSON.parse(readFileSync(join(FIXTURES, name, `${planId}.json`), 'utf8'));
      const exported = JSON.parse((await api.trace.export({ repo, planId, format: 'json' })).content);
      expect({ ...exported, entries: exported.entries.slice(0, expected.entries.length) }).toMatchObject(expected);
    }
  });

  test('has typed sources and parents, and its open work merges', async () => {
    const jefe = await startJefe({ repo: restoreFixture(name).repo });
    const tasks = await Promise.all(['checkout', 'manual', 'undo-manual'].map(jefe.getTask));
    expect(tasks.map(({ attempts }) => attempts.at(-1))).toMatchObject([
      { agent: 'script', candidate: { source: 'agent', parents: [{ key: 'shop/cart' }], paths: ['checkout.txt'] } },
      { agent: null, candidate: { source: 'manual' } },
      { agent: null, candidate: { source: 'revert' } },
    ]);
    expect(tasks.map(({ undoneBy }) => undoneBy)).toEqual([undefined, tasks[2].key, undefined]);
    expect((await jefe.getTask('opened')).takeover).not.toBeNull();
    expect((await jefe.approve('checkout')).checkout.status).toBe('merged');
  });
});

describe('a format 1 journal', () => {
  test('reads the same before its upgrade as after, and the original is kept', async () => {
    const { storeDirectory, journalPath } = restoreFixture('format-1-manual');
    const original = readFileSync(journalPath, 'utf8');
    const state = await readState(storeDirectory);
    expect(readFileSync(journalPath, 'utf8')).toBe(original);
    await (await openRegistry(storeDirectory)).close();
    expect(await readState(storeDirectory)).toEqual(state);
    expect(readFileSync(journalPath, 'utf8')).toMatch(/^\{"journal":"jefe","format":2\}\n/);
    expect(readFileSync(join(storeDirectory, 'journal.format-1.jsonl'), 'utf8')).toBe(original);
  });

  test('is upgraded with a torn last line, which is set aside, and after an upgrade that crashed', async () => {
    const { storeDirectory, journalPath } = restoreFixture('format-1-manual');
    const { tasks } = await readState(storeDirectory);
    appendFileSync(journalPath, '[{"seq":');
    writeFileSync(`${journalPath}.new`, '{"journal":"jefe","format":2}\n[{');
    const registry = await openRegistry(storeDirectory);
    await registry.close();
    expect(registry.state.tasks).toEqual(tasks);
    expect(readdirSync(storeDirectory).filter((name) => /torn|\.new$/.test(name))).toEqual([
      expect.stringContaining('torn'),
    ]);
  });

  test('is left as it is when a line is damaged', async () => {
    const { storeDirectory, journalPath } = restoreFixture('format-1-manual');
    const damaged = readFileSync(journalPath, 'utf8').split('\n').with(4, 'damaged').join('\n');
    writeFileSync(journalPath, damaged);
    await expect(openRegistry(storeDirectory)).rejects.toThrow('line 5');
    expect(readFileSync(journalPath, 'utf8')).toBe(damaged);
  });
});

test('each event has a code of its topic, and names the attempt that it is about', async () => {
  const jefe = await startJefe({
    settings: { test: 'test ! -e broken' },
    script: { a: [{ write: { broken: '' } }, { write: { broken: null, fixed: '' } }] },
  });
  await jefe.run(makePlan([makePlanTask('a')]), { approve: true });
  const entries = await jefe.api.trace.plan({ repo: jefe.root, planId: 'plan' });
  expect(entries.filter(({ code, topic }) => !code.startsWith(`${topic}.`) || code.endsWith('unspecified'))).toEqual(
    [],
  );
  expect(entries.filter(({ status }) => status).map(({ code, attemptNumber }) => `${code} ${attemptNumber}`)).toEqual([
    'attempt.started 1',
    'attempt.ended 1',
    'gate.failed 1',
    'attempt.started 2',
    'attempt.ended 2',
    'gate.verified 2',
    'decision.approved 2',
    'merge.merged 2',
  ]);
});
