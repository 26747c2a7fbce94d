import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createLogEvent } from '#shared/domain/event-factories.ts';
import { readDiff } from '#electron/queries/diff/file-diffs.ts';
import { readCheckpoint } from '#electron/registry/checkpoint-reader.ts';
import { makeChange } from '#test/support/changes.ts';
import { FAKE_SECRETS, generateRandomText, TOKEN } from '#test/support/fake-secrets.ts';
import { findGate, makePlan, makePlanTask, startJefe, type Jefe } from '#test/support/harness.ts';
import { makeRepository, makeTempDirectory, writeFiles } from '#test/support/repository.ts';
import { openStore, readContents } from './registry/store.ts';

const PASSWORD = generateRandomText(14);
const NPM_TOKEN = FAKE_SECRETS['npm token'];

/** Returns a command that passes only if it runs with `value` as typed. */
const buildLengthCheck = (value: string) => `V=${value}; test \${#V} = ${value.length}`;

const getStoreDirectory = ({ root }: Jefe) => join(root, '.git', 'jefe');

/** Returns all that the read-only API and the store contain. Closes `jefe`. */
async function collectVisibleText(jefe: Jefe) {
  const { api, root: repo } = jefe;
  const { value: update } = await (await api.watch({ repo })).next();
  const responses = await Promise.all([
    { ...update, drafts: [] },
    api.plans.status({ repo }),
    api.trace.plan({ repo, planId: 'plan' }),
    api.settings.read({ repo }).then(({ effective }) => effective),
    jefe.getTask('a'),
    jefe.agent.getPrompts('a'),
  ]);
  await jefe.close();
  return JSON.stringify([responses, readContents(getStoreDirectory(jefe))]);
}

test('commands with secrets run as typed from a reopened draft and after a restart, and are shown masked', async () => {
  const verify = buildLengthCheck(`postgres://app:${PASSWORD}@db.internal/app`);
  const plan = makePlan([makePlanTask('a', { verify })]);
  const first = await startJefe({ settings: { test: buildLengthCheck(TOKEN) } });
  const { root: repo } = first;
  const { id } = await first.api.drafts.save({ repo, plan });
  await first.close();
  expect(JSON.stringify(readContents(getStoreDirectory(first)))).not.toContain(PASSWORD);

  const second = await startJefe({ repo });
  const draft = await second.api.drafts.waitUntilIdle({ repo, id });
  expect(draft.plan).toEqual(plan);
  const { assignments } = await second.api.plans.preview({ repo, plan });
  expect(assignments[0]?.verify).toBe(verify.replace(PASSWORD, '[masked]'));
  await second.api.plans.launch({ repo, plan: draft.plan, draftId: id });
  expect((await second.waitUntilIdle()).a?.status).toBe('verified');
  await second.close();

  // Enough events follow for a checkpoint, from which the next owner starts.
  const registry = await openStore(getStoreDirectory(first));
  registry.appendEvents(createLogEvent('plan.notice', 'filler '.repeat(80_000)));
  await registry.close();
  expect((await readCheckpoint(getStoreDirectory(first)))?.state.tasks.size).toBe(1);

  const third = await startJefe({ repo, skipFreshCloneReason: 'The journal has the commands masked' });
  expect((await third.api.drafts.fromPlan({ repo, planId: 'plan' })).plan).toMatchObject({ tasks: [{ verify }] });
  // The dialog that narrows a command starts from its masked form.
  const command = `true; ${buildLengthCheck(TOKEN).replace(TOKEN, '[masked]')}`;
  await third.api.plans.narrow({ repo, planId: 'plan', gate: 'tests', command });
  expect((await third.approve('a')).a?.status).toBe('merged');
  const text = await collectVisibleText(third);
  expect(text).toContain('app:[masked]@db.internal');
  expect([PASSWORD, TOKEN].filter((secret) => text.includes(secret))).toEqual([]);
});

test('a verify command that was stored masked is a violation', async () => {
  const { api, root: repo } = await startJefe();
  const plan = makePlan([makePlanTask('a', { verify: 'T=[masked] true' }), makePlanTask('b', { verify: 'true' })]);
  expect((await api.plans.check({ repo, plan })).violations).toMatchObject([{ path: 'tasks[0].verify' }]);
});

test('a value of an included file, or a token in a file name, fails the secrets gate and is masked', async () => {
  const key = generateRandomText(32, '0123456789abcdef');
  const root = makeRepository({ '.gitignore': '.env\n', '.worktreeinclude': '.env\n' });
  writeFiles(root, { '.env': `BILLING_KEY="${key}"\nAPI_URL=https://api.internal/v2\nNODE_ENV=development\n` });
  const jefe = await startJefe({
    repo: root,
    settings: { test: 'cat .env || true' },
    script: {
      a: { write: { 'billing.js': `key = '${key}'`, [`${NPM_TOKEN}.txt`]: '' } },
      b: { write: { 'url.js': `'https://api.internal/v2', 'development'` } },
    },
  });
  const { a, b } = await jefe.run(makePlan([makePlanTask('a'), makePlanTask('b')]), { keepGoing: true });
  expect(findGate(a!, 'secrets')).toMatchObject({
    status: 'failed',
    findings: [{ path: '[masked].txt' }, { path: 'billing.js', line: 1 }],
  });
  expect(b?.status).toBe('verified');
  const text = await collectVisibleText(jefe);
  expect(text).toContain('NODE_ENV=development');
  expect([key, NPM_TOKEN].filter((secret) => text.includes(secret))).toEqual([]);
});

test('reading a diff needs no temporary file, which a signal would leave behind', async () => {
  const { root, change } = await makeChange({ file: '' }, { file: TOKEN });
  vi.stubEnv('TMPDIR', join(makeTempDirectory(), 'missing'));
  const { lines } = await readDiff(root, change).finally(() => vi.unstubAllEnvs());
  expect(lines).toContain(`+${TOKEN}`);
});
