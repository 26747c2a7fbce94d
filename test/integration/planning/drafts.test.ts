import { expect, test, vi } from 'vitest';
import { matchError } from '#test/support/errors.ts';
import type { OrchestrationPlan } from '#shared/contracts/plan.ts';
import { makePlan, startJefe, makePlanTask, type Jefe } from '#test/support/harness.ts';

const GOAL = 'Let people export their invoices';
const TASKS = [
  makePlanTask('export', { files: ['export.txt'], acceptance: ['It exports.'], verify: 'test -f export.txt' }),
];

const createAnswers = (...answers: unknown[]) =>
  answers.map((answer) => ({ say: typeof answer === 'string' ? answer : JSON.stringify(answer) }));

async function createDraftFromGoal({ api, root }: Jefe, goal = GOAL) {
  const { id } = await api.drafts.fromGoal({ repo: root, goal });
  return api.drafts.waitUntilIdle({ repo: root, id });
}

test('a trivial request becomes one gated task, with no planner', async () => {
  const jefe = await startJefe();
  const draft = await createDraftFromGoal(jefe, 'Fix the typo in the README');
  expect(draft).toMatchObject({ state: 'editing', intent: { trivial: true }, consultations: [] });
  const tasks = Object.values(await jefe.run(draft.plan as OrchestrationPlan, { approve: true }));
  expect(tasks).toMatchObject([{ status: 'merged', role: 'developer', routing: { matched: ['fix'] } }]);
  expect(await jefe.getTraceMessages(draft.id)).toContain(draft.intent?.reason);
});

test('a draft without bounds is returned with every violation, three times at most', async () => {
  const jefe = await startJefe({
    script: { planner: createAnswers({ tasks: [makePlanTask('export', { files: ['**'] })] }) },
  });
  const draft = await createDraftFromGoal(jefe);
  expect(draft).toMatchObject({ state: 'failed', note: expect.stringContaining('no valid plan in 3 tries') });
  const prompts = jefe.agent.getPrompts('planner');
  expect(prompts).toHaveLength(3);
  expect(prompts[1].match(/^- tasks\[0\]\.\w+/gm)).toEqual(
    ['files', 'acceptance', 'verify'].map((name) => `- tasks[0].${name}`),
  );
});

test('the planner gets one question, and cannot choose the target or skip the review', async () => {
  const planner = createAnswers('QUESTION: CSV or PDF?', 'QUESTION: Sure?', {
    tasks: TASKS,
    target: 'other',
    review: false,
  });
  const jefe = await startJefe({ script: { planner } });
  const on = { repo: jefe.root, id: (await createDraftFromGoal(jefe)).id };
  await jefe.api.drafts.answer({ ...on, text: 'CSV' });
  const { plan: drafted } = await jefe.api.drafts.waitUntilIdle(on);
  const goal = `${GOAL}\n\nQuestion: CSV or PDF?\nAnswer: CSV`;
  expect(drafted).toEqual(makePlan(TASKS, { planId: on.id, goal }));
  expect(jefe.agent.getPrompts('planner')[2]).toContain('no further question may be asked');
  await expect(jefe.api.drafts.answer({ ...on, text: 'PDF' })).rejects.toThrow(matchError('no_open_question'));
});

test.each([
  [
    'blockers that a revision does not fix stay on the draft',
    'VERDICT: BLOCKERS\n- No PDF.',
    { critique: { blockers: ['No PDF.'] } },
  ],
  [
    'an answer with no verdict is not taken for okay',
    'Hmm.',
    { critique: null, note: expect.stringContaining('no verdict') },
  ],
])('%s', async (_, verdict, expected) => {
  const jefe = await startJefe({
    script: { planner: createAnswers({ tasks: TASKS }), reviewer: createAnswers(verdict) },
  });
  expect(await createDraftFromGoal(jefe)).toMatchObject({ state: 'editing', plan: { tasks: TASKS }, ...expected });
});

test.each([
  ['unchanged uses the draft up', {}, 'There is no draft'],
  ['edited keeps the draft', { review: false }, 'kept'],
])("a planner's draft launched from a file brings its consultations, and %s", async (_, edits, fate) => {
  const jefe = await startJefe({ script: { planner: createAnswers({ tasks: TASKS }) } });
  const { id, plan: drafted } = await createDraftFromGoal(jefe);
  const launched = await jefe.launch({ ...(drafted as OrchestrationPlan), ...edits });
  expect(launched.plan.consultations.slice(0, 2).map(({ purpose }) => purpose)).toEqual(['plan', 'critique']);
  const found = jefe.api.drafts.waitUntilIdle({ repo: jefe.root, id });
  expect(await found.then(() => 'kept', String)).toContain(fate);
});

test('a planner that fails says why, and discarding a draft stops its planner', async () => {
  const jefe = await startJefe({ script: { planner: [{ say: 'Out of credit.', exit: 3 }, { waitFor: 'ever' }] } });
  expect(await createDraftFromGoal(jefe)).toMatchObject({
    state: 'failed',
    note: expect.stringContaining('Out of credit'),
  });
  const on = { repo: jefe.root, id: (await jefe.api.drafts.fromGoal({ repo: jefe.root, goal: GOAL })).id };
  await vi.waitUntil(() => jefe.agent.isWaitingFor('ever'), 30_000);
  await jefe.api.drafts.discard(on);
  await expect(jefe.api.drafts.waitUntilIdle(on)).rejects.toThrow(matchError('draft_not_found'));
});

test('drafts survive a restart, and one whose planner was interrupted says so', async () => {
  const first = await startJefe({ script: { planner: { waitFor: 'ever' } } });
  const repo = { repo: first.root };
  const saved = await first.api.drafts.save({ ...repo, plan: { goal: 'Half written', tasks: [{}] } });
  const { id } = await first.api.drafts.fromGoal({ ...repo, goal: GOAL });
  await vi.waitUntil(() => first.agent.isWaitingFor('ever'), 30_000);
  await first.close();

  const { api } = await startJefe(repo);
  expect(await api.drafts.waitUntilIdle({ ...repo, id: saved.id })).toEqual(saved);
  expect(await api.drafts.waitUntilIdle({ ...repo, id })).toMatchObject({
    state: 'failed',
    note: expect.stringContaining('Jefe stopped'),
  });
});

test('a pasted backlog and a dropped plan become drafts', async () => {
  const { api, root: repo } = await startJefe();
  const content = '- Fix the login redirect loop\n- Audit the upload form\n- Login redirect loops\n';
  expect(await api.drafts.fromText({ repo, kind: 'backlog', content })).toMatchObject({
    note: 'Likely duplicates to keep or drop: 3 (duplicates 1).',
    plan: { tasks: [{ role: 'developer' }, { role: 'security-reviewer' }, { id: '3' }] },
  });
  const dropped = (text: string) => api.drafts.fromText({ repo, kind: 'plan', content: new File([text], 'mine.json') });
  expect((await dropped(`\uFEFF// Ours\r\n${JSON.stringify(makePlan(TASKS))}`)).plan).toEqual(makePlan(TASKS));
  await expect(dropped('{\n"goal" 1}')).rejects.toThrow(matchError('invalid_json', 'mine.json, line 2', 'colon'));
});
