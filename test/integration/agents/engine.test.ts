import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { findGate, makePlan, startJefe, makePlanTask, writeSettings, type Jefe } from '#test/support/harness.ts';
import { startMockModel, type Program, type Step } from '#test/support/mock-model.ts';
import { expectPolled, buildDetachedCommand, makeUniqueSleep } from '#test/support/processes.ts';
import { REAL_PROGRAMS, makeRealAgent } from '#test/support/real-agents.ts';
import { runGit, writeFiles } from '#test/support/repository.ts';

const GREETING = makePlan([makePlanTask('greet', { scope: 'Make the greeting formal', files: ['greeting.txt'] })]);
const WORK: Step[] = [{ write: 'greeting.txt', content: 'good day\n' }, { say: 'The greeting is formal now.' }];

async function startJefeWith(program: Program, files = {}) {
  const model = await startMockModel();
  onTestFinished(model.stop);
  const jefe = await startJefe({
    files: { 'greeting.txt': 'hi\n', ...files },
    settings: { test: 'grep -q "good day" greeting.txt || grep -q hi greeting.txt' },
    agents: { [program]: makeRealAgent(program, model.url) },
  });
  return { model, jefe };
}

/** As an open dashboard does. */
async function connectInteractiveClient({ api, root }: Jefe) {
  const updates = await api.watch({ repo: root, attended: true });
  await updates.next();
}

test.each(REAL_PROGRAMS)(
  '%s asks the user, is interrupted mid-command by a follow-up, edits a file, passes the gates and lands',
  async (program) => {
    const sleep = makeUniqueSleep();
    const { model, jefe } = await startJefeWith(program, { 'slow.sh': `${sleep.command}\n` });
    model.on('Make the greeting formal', [{ run: 'sh slow.sh', outsideSandbox: true }]);
    model.on('Skip the slow step', WORK);
    await connectInteractiveClient(jefe);
    await jefe.launch(GREETING);

    const asking = await jefe.waitForTask('greet', ({ request, status }) => request ?? status === 'blocked');
    expect(asking).toMatchObject({ status: 'in_progress', request: { kind: 'permission', text: 'Run: sh slow.sh' } });
    expect(sleep.running()).toBe(0);
    await jefe.api.tasks.answer({ ...(await jefe.getTaskInput('greet')), allow: true });
    await expectPolled(sleep.running).toBe(1);

    await jefe.api.tasks.followUp({ ...(await jefe.getTaskInput('greet')), text: 'Skip the slow step' });
    const verified = (await jefe.waitUntilIdle()).greet!;
    expect(verified).toMatchObject({ status: 'verified', attempts: [{ usage: { tokens: expect.any(Number) } }] });
    expect(sleep.running()).toBe(0);
    // Only the resumed conversation contains the model's earlier call.
    expect(model.requests.at(-1)).toContain('sh slow.sh');
    for (const name of ['changes', 'scope', 'tests']) expect(findGate(verified, name)?.status).toBe('passed');

    expect((await jefe.approve('greet')).greet!.status).toBe('merged');
    expect(runGit(jefe.root, 'show', '--name-only', '--format=', 'main')).toBe('greeting.txt');
    expect(readFileSync(join(jefe.root, 'greeting.txt'), 'utf8')).toBe('good day\n');
  },
  240_000,
);

test('with no interactive client, the task blocks and says what was asked; a later answer lets it continue', async () => {
  const { model, jefe } = await startJefeWith('claude', { 'greet.sh': 'echo good day > greeting.txt\n' });
  const steps = [{ run: 'sh greet.sh' }, { say: 'The greeting is formal now.' }];
  model.on('Make the greeting formal', steps);
  model.on('Finish the task', steps);
  const { greet } = await jefe.run(GREETING);
  expect(greet).toMatchObject({
    status: 'blocked',
    reasonCode: 'attempt.unanswered',
    reason: expect.stringContaining('Run: sh greet.sh'),
  });
  expect(greet!.attempts[0]!.candidate?.paths).toEqual([]);

  await jefe.api.tasks.answer({ ...(await jefe.getTaskInput('greet')), allow: true });
  expect((await jefe.waitUntilIdle()).greet!.status).toBe('verified');
});

test("a model's question reaches the user, and the answer reaches the model", async () => {
  const { model, jefe } = await startJefeWith('codex');
  model.on('Make the greeting formal', [{ ask: 'How formal?', choices: ['A little', 'Very'] }, ...WORK]);
  await connectInteractiveClient(jefe);
  await jefe.launch(GREETING);
  const { request } = await jefe.waitForTask('greet', (greet) => greet.request);
  expect(request).toEqual({
    id: expect.any(String),
    kind: 'question',
    text: 'How formal?',
    choices: ['A little', 'Very'],
  });
  await jefe.api.tasks.answer({ ...(await jefe.getTaskInput('greet')), text: 'As to a judge' });
  expect((await jefe.waitUntilIdle()).greet!.status).toBe('verified');
  expect(model.requests.at(-1)).toContain('As to a judge');
});

test('a 429 pauses the agent for as long as the server says, and it resumes with no attempt used', async () => {
  const { model, jefe } = await startJefeWith('claude');
  const askedAt: number[] = [];
  const respond = () => (askedAt.push(Date.now()) === 1 ? [{ fail: 429, retryAfterSeconds: 2 }] : WORK);
  model.on('Make the greeting formal', respond);
  model.on('Finish the task', respond);
  const { greet } = await jefe.run(GREETING);
  expect(greet).toMatchObject({ status: 'verified', attempts: [{ outcome: 'excused' }, {}] });
  expect(askedAt[1]! - askedAt[0]!).toBeGreaterThanOrEqual(2_000);
  expect(model.requests.at(-1)).toContain('Make the greeting formal');
  expect(await jefe.getTraceMessages()).toContainEqual(expect.stringContaining('hit a rate limit'));
});

test.for([
  ['claude', 'budgetUsd', 0.0001],
  ['codex', 'budgetTokens', 1_000],
] as const)('%s starts no attempt past %s, until that is raised', async ([program, budget, amount]) => {
  const { model, jefe } = await startJefeWith(program);
  writeSettings(jefe.root, { ...jefe.settings, [budget]: amount });
  model.on('Say farewell', [{ write: 'bye.txt', content: 'bye\n' }, { say: 'It says farewell.' }]);
  model.on('Make the greeting formal', WORK);
  const two = makePlan([...GREETING.tasks, makePlanTask('bye', { scope: 'Say farewell', dependsOn: ['greet'] })], {
    review: false,
  });
  expect((await jefe.run(two)).bye).toMatchObject({
    blocker: 'budget',
    attempts: [],
    reason: expect.stringContaining(budget),
  });
  expect((await jefe.getPlan()).notices).toEqual([]);
  writeSettings(jefe.root, { ...jefe.settings, [budget]: 1_000_000 });
  expect((await jefe.run(two)).bye.status).toBe('verified');
});

test('a 401 blocks the task at once and says to log in', async () => {
  const { model, jefe } = await startJefeWith('codex');
  model.on('Make the greeting formal', [{ fail: 401 }]);
  const { greet } = await jefe.run(GREETING);
  expect(greet).toMatchObject({
    status: 'blocked',
    reason: expect.stringContaining('Run `codex login`'),
    attempts: [{}],
  });
  expect(model.requests).toHaveLength(1);
});

test("a checkout's .env is copied to the workspace, yet never enters the agent's environment", async () => {
  const look = 'test -f .env && echo "key: $SERVICE_KEY" > seen.txt';
  const jefe = await startJefe({
    files: { '.gitignore': '.env\n', '.worktreeinclude': '.env\n' },
    agents: { script: { type: 'command', command: ['sh', '-c', look] } },
  });
  writeFiles(jefe.root, { '.env': 'SERVICE_KEY=from-dot-env\n' });
  await jefe.run(makePlan([makePlanTask('look')]), { approve: true });
  expect(readFileSync(join(jefe.root, 'seen.txt'), 'utf8')).toBe('key: \n');
});

test("the agent gets its provider's key, and setup does not", async () => {
  vi.stubEnv('OPENAI_API_KEY', 'for-agents');
  onTestFinished(() => void vi.unstubAllEnvs());
  const jefe = await startJefe({
    files: { '.gitignore': 'setup.txt\n' },
    settings: { setup: 'echo "setup: $OPENAI_API_KEY" > setup.txt' },
    agents: {
      script: { type: 'command', command: ['sh', '-c', '(cat setup.txt; echo "agent: $OPENAI_API_KEY") > seen.txt'] },
    },
  });
  await jefe.run(makePlan([makePlanTask('look')]), { approve: true });
  expect(readFileSync(join(jefe.root, 'seen.txt'), 'utf8')).toBe('setup: \nagent: for-agents\n');
});

describe("no process is left, though the agent's command has a session of its own", () => {
  async function startBusy(deadline?: string) {
    const sleep = makeUniqueSleep();
    const command = ['sh', '-c', `${buildDetachedCommand(sleep.command)}; ${sleep.command}`];
    const jefe = await startJefe({ agents: { script: { type: 'command', command } } });
    await jefe.launch(makePlan([makePlanTask('busy', { deadline })]));
    if (!deadline) await expectPolled(sleep.running).toBe(2);
    return { jefe, sleep };
  }

  test('after a cancel', async () => {
    const { jefe, sleep } = await startBusy();
    await jefe.api.tasks.cancel(await jefe.getTaskInput('busy'));
    expect((await jefe.waitUntilIdle()).busy!.status).toBe('cancelled');
    expect(sleep.running()).toBe(0);
  });

  test('after quitting', async () => {
    const { jefe, sleep } = await startBusy();
    await jefe.close();
    expect(sleep.running()).toBe(0);
  });

  test('after the deadline', async () => {
    const { jefe, sleep } = await startBusy('1s');
    expect((await jefe.waitUntilIdle()).busy).toMatchObject({
      status: 'blocked',
      reason: expect.stringContaining('deadline'),
    });
    expect(sleep.running()).toBe(0);
  });
});
