import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { matchError } from '#test/support/errors.ts';
import { makePlan, startJefe, makePlanTask, writeSettings } from '#test/support/harness.ts';
import { runGit, makeTempDirectory } from '#test/support/repository.ts';
import { makeScriptedAgent, type Turn } from '#test/support/scripted-agent.ts';

const makeSingleTaskPlan = (fields = {}) => makePlan([makePlanTask('a', fields)]);
const settings = { test: 'test ! -f bad || { echo "expected 3, got 4"; exit 1; }' };
const failingTurn = { write: { bad: 'x' } };
const fixingTurn = { run: 'rm bad', write: { good: 'x' } };
const result = { schemaVersion: '1.0.0', planId: 'plan', taskId: 'a', role: 'developer', artifacts: [] };

describe('weak output', () => {
  test('is retried once with the failure output, starting from its files', async () => {
    const jefe = await startJefe({ settings, script: { a: [failingTurn, fixingTurn] } });
    const { a } = await jefe.run(makeSingleTaskPlan());
    expect(a.attempts.map(({ outcome }) => outcome)).toEqual(['weak', 'passed']);
    expect(jefe.agent.getPrompts('a')[1]).toContain('expected 3, got 4');
    expect(jefe.agent.getPrompts('oracle')).toEqual([]);
  });

  test("then gets oracle's advice for a final attempt", async () => {
    const jefe = await startJefe({
      settings,
      script: { a: [failingTurn, failingTurn, fixingTurn], oracle: { say: 'Remove the file.' } },
    });
    const { a } = await jefe.run(makeSingleTaskPlan());
    expect([a.status, a.attempts.length]).toEqual(['verified', 3]);
    expect(jefe.agent.getPrompts('oracle')).toEqual([expect.stringContaining('expected 3, got 4')]);
    expect(jefe.agent.getPrompts('a')[2]).toContain('Remove the file.');
  });

  test('then blocks, and a retry by the user resets the retry policy', async () => {
    const jefe = await startJefe({
      settings,
      script: { a: [failingTurn, failingTurn, failingTurn, failingTurn, fixingTurn] },
    });
    const { a } = await jefe.run(makeSingleTaskPlan());
    expect([a.blocker, a.attempts.length]).toEqual(['weak_output', 3]);
    await jefe.api.tasks.retry(await jefe.getTaskInput('a'));
    expect((await jefe.waitUntilIdle()).a).toMatchObject({ status: 'verified', attempts: { length: 5 } });
  });
});

describe('a role failure', () => {
  const signals: [string, Turn, number, RegExp, object?][] = [
    ['a non-zero exit', { write: { x: 'x' }, exit: 3 }, 2, /3/],
    ['a kill', { run: 'kill -9 $$' }, 2, /SIGKILL|killed/],
    ['a missed deadline', { run: 'sleep 600' }, 2, /past its deadline of 300ms/, { deadline: '300ms' }],
    ['an empty answer', { say: '' }, 2, /empty answer/],
    ['no evidence of work', { say: 'All done!' }, 2, /no evidence of work/],
    ['an echo of its launch command', { run: 'echo sh "$0" "$1"', say: '' }, 2, /echoed its own launch command/],
    [
      'an answer beside the point',
      { say: 'Lovely weather.' },
      2,
      /addresses no acceptance sentence/,
      { role: 'researcher', expectedArtifacts: ['report'], acceptance: ['Two databases are compared.'] },
    ],
    ['an invalid result', { write: { x: 'x' }, result: { ...result, status: 'fine' } }, 2, /status: /],
    ['a failed result', { write: { x: 'x' }, result: { ...result, status: 'failed', error: 'no luck' } }, 2, /no luck/],
    ['a skipped result', { result: { ...result, status: 'skipped' } }, 1, /skipped/],
    ['the failure marker', { write: { x: 'x' }, say: 'ROLE_EXECUTION_FAILED: no such module' }, 1, /no such module/],
  ];
  test.for(signals)('%s blocks the task', async ([, turn, attempts, reason, fields]) => {
    const jefe = await startJefe({ script: { a: turn } });
    const start = jefe.getTip();
    const { a } = await jefe.run(makeSingleTaskPlan(fields), { approve: true });
    expect(a).toMatchObject({
      blocker: 'role_failure',
      attempts: { length: attempts },
      reason: expect.stringMatching(reason),
    });
    expect(jefe.agent.getPrompts('oracle')).toEqual([]);
    expect(jefe.getTip()).toBe(start);
  });

  test('a missing agent blocks it with no implicit fallback, until the user switches agent', async () => {
    const agents = {
      gone: { type: 'command' as const, command: ['no-such-agent-program'] },
      other: makeScriptedAgent(),
    };
    const jefe = await startJefe({ agents });
    expect((await jefe.run(makeSingleTaskPlan())).a).toMatchObject({
      blocker: 'role_failure',
      reason: expect.stringContaining('no-such-agent'),
    });
    expect(agents.other.getPrompts('a')).toEqual([]);
    await expect(jefe.api.tasks.retry({ ...(await jefe.getTaskInput('a')), agent: 'nobody' })).rejects.toThrow(
      'nobody',
    );
    await jefe.api.tasks.retry({ ...(await jefe.getTaskInput('a')), agent: 'other' });
    expect((await jefe.waitUntilIdle()).a).toMatchObject({
      status: 'verified',
      attempts: [{}, {}, { agent: 'other' }],
    });
  });

  test('the user can authorise the general role', async () => {
    const run = '[ "$JEFE_ROLE" = developer ] || exit 1; echo x > x';
    const jefe = await startJefe({ script: { a: { run } } });
    expect((await jefe.run(makeSingleTaskPlan({ role: 'copywriter' }))).a.status).toBe('blocked');
    await jefe.api.tasks.retry({ ...(await jefe.getTaskInput('a')), general: true });
    expect((await jefe.waitUntilIdle()).a).toMatchObject({ status: 'verified', role: 'developer' });
  });
});

describe('manual takeover', () => {
  test("starts from the agent's edits, and still has to pass the gates", async () => {
    const jefe = await startJefe({ settings, script: { a: { write: { bad: 'x', half: 'x' }, waitFor: 'a' } } });
    await jefe.launch(makeSingleTaskPlan());
    await jefe.waitForAgentPause('a');
    const taskInput = await jefe.getTaskInput('a');
    const workspace = (await jefe.api.tasks.takeOver(taskInput)).workspace!;
    await jefe.api.tasks.handBack(taskInput);
    expect((await jefe.waitUntilIdle()).a).toMatchObject({
      blocker: 'by_hand',
      reason: expect.stringContaining('tests failed'),
    });
    runGit(workspace, 'rm', '-qf', 'bad');
    await jefe.api.tasks.handBack(taskInput);
    await jefe.waitUntilIdle();
    await jefe.approve('a');
    expect(runGit(jefe.root, 'ls-files')).toBe('README.md\nhalf');
    expect(runGit(jefe.root, 'log', '-1')).toContain('Jefe-Agent: user');
  });

  test('an opened workspace stays with its task, and its edits are retained when the task ends', async () => {
    const opened = join(makeTempDirectory(), 'opened');
    const jefe = await startJefe({ settings: { parallel: 1, editor: ['sh', '-c', `echo "$0" > ${opened}`] } });
    await jefe.run(makeSingleTaskPlan());
    const { path } = await jefe.api.tasks.openWorkspace({ ...(await jefe.getTaskInput('a')), in: 'editor' });
    await expect.poll(() => readFileSync(opened, 'utf8'), { timeout: 20_000 }).toBe(`${path}\n`);
    writeFileSync(join(path, 'notes.txt'), 'mine');
    const { b } = await jefe.run(
      makePlan([makePlanTask('b', { scope: 'Something else entirely' })], { planId: 'other' }),
    );
    expect(b.attempts[0].workspace).not.toBe(path);
    await jefe.approve('a');
    await jefe.waitUntilIdle();
    await jefe.api.disk.free({ repo: jefe.root });
    expect(runGit(jefe.root, 'ls-files')).not.toContain('notes.txt');
    expect(runGit(jefe.root, 'log', '--glob=refs/jefe', '--format=', '--name-only')).toContain('notes.txt');
  });
});

describe('the heartbeat', () => {
  const silent = { write: { 'half.txt': 'half' }, run: 'sleep 600' };
  const heartbeat = '500ms';

  test('sends a reminder to an inactive agent, which may then finish', async () => {
    const jefe = await startJefe({ settings: { heartbeat }, script: { a: [silent, {}] } });
    const { a } = await jefe.run(makeSingleTaskPlan());
    expect([a.status, a.attempts.length, a.attempts[0].candidate?.paths]).toEqual(['verified', 1, ['half.txt']]);
    expect(jefe.agent.getPrompts('a')[1]).toContain('shown no progress');
  });

  test("then reassigns the task to the role's fallback agent", async () => {
    const agents = { first: makeScriptedAgent({ a: [silent, { run: 'sleep 600' }] }), second: makeScriptedAgent() };
    const jefe = await startJefe({
      agents,
      settings: { heartbeat, roles: { developer: { fallbackAgent: 'second' } } },
    });
    const { a } = await jefe.run(makeSingleTaskPlan());
    expect(a).toMatchObject({
      status: 'verified',
      attempts: [{ agent: 'first' }, { agent: 'second', candidate: { paths: ['a.txt', 'half.txt'] } }],
    });
  });

  test('or blocks the task when there is none', async () => {
    const jefe = await startJefe({ settings: { heartbeat }, script: { a: [silent, { run: 'sleep 600' }] } });
    expect((await jefe.run(makeSingleTaskPlan())).a).toMatchObject({
      blocker: 'stalled',
      attempts: [{ candidate: { paths: ['half.txt'] } }],
    });
  });

  test('does not interrupt an agent that prints nothing but changes files', async () => {
    const run = 'for n in $(seq 25); do echo $n > count.txt; sleep 0.1; done';
    const jefe = await startJefe({ settings: { heartbeat: '1s' }, script: { a: { run } } });
    expect((await jefe.run(makeSingleTaskPlan())).a.status).toBe('verified');
    expect(jefe.agent.getPrompts('a')).toHaveLength(1);
  });
});

describe('messaging an agent', () => {
  const script = { a: [{ say: 'QUESTION: Euros or dollars?' }, { write: { 'a.txt': 'euros' } }] };

  test('its question reaches an interactive user, and the answer reaches the agent', async () => {
    const jefe = await startJefe({ script });
    const watching = await jefe.api.watch({ repo: jefe.root, attended: true });
    await watching.next();
    await jefe.launch(makeSingleTaskPlan());
    expect((await jefe.waitForTask('a', ({ request }) => request)).request?.text).toBe('Euros or dollars?');
    await expect(
      jefe.api.tasks.answer({ ...(await jefe.getTaskInput('a')), requestId: 'earlier', text: 'Yes' }),
    ).rejects.toThrow(matchError('request_changed'));
    await jefe.api.tasks.answer({ ...(await jefe.getTaskInput('a')), text: 'Euros, please' });
    expect((await jefe.waitUntilIdle()).a).toMatchObject({ status: 'verified', attempts: { length: 1 } });
    expect(jefe.agent.getPrompts('a')[1]).toContain('Euros, please');
  });

  test('with no interactive client the task blocks with the question, and continues after a later answer', async () => {
    const jefe = await startJefe({ script });
    expect((await jefe.run(makeSingleTaskPlan())).a).toMatchObject({
      blocker: 'request',
      reason: expect.stringContaining('Euros or dollars?'),
    });
    await jefe.api.tasks.answer({ ...(await jefe.getTaskInput('a')), text: 'Euros, please' });
    expect((await jefe.waitUntilIdle()).a.status).toBe('verified');
    expect(jefe.agent.getPrompts('a')[1]).toContain('Euros, please');
  });

  test('a follow-up reaches it within the same attempt', async () => {
    const jefe = await startJefe({ script: { a: [{ write: { x: 'x' }, waitFor: 'a' }, { write: { y: 'y' } }] } });
    await jefe.launch(makeSingleTaskPlan());
    await jefe.waitForAgentPause('a');
    await jefe.api.tasks.followUp({ ...(await jefe.getTaskInput('a')), text: 'Add y too' });
    expect((await jefe.waitUntilIdle()).a.attempts).toMatchObject([{ candidate: { paths: ['x', 'y'] } }]);
    expect(jefe.agent.getPrompts('a')[1]).toContain('Add y too');
  });
});

test("a plan retains its commands when jefe.json changes, until the user's retry", async () => {
  const jefe = await startJefe({ settings, script: { a: failingTurn } });
  await jefe.run(makeSingleTaskPlan());
  writeSettings(jefe.root, { ...jefe.settings, test: 'echo lenient' });
  await expect(jefe.launch(makeSingleTaskPlan())).rejects.toThrow(matchError('untrusted_settings'));
  await jefe.api.settings.trust({ repo: jefe.root });
  await jefe.run(makeSingleTaskPlan());
  expect((await jefe.getPlan()).commands.test).toBe(settings.test);
  await jefe.api.tasks.retry(await jefe.getTaskInput('a'));
  expect((await jefe.waitUntilIdle()).a.status).toBe('verified');
});
