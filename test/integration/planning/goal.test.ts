import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { matchError } from '#test/support/errors.ts';
import type { OrchestrationPlan } from '#shared/contracts/plan.ts';
import { startJefe, type JefeOptions } from '#test/support/harness.ts';
import { startMockModel } from '#test/support/mock-model.ts';
import { makeRealAgent } from '#test/support/real-agents.ts';
import { runGit } from '#test/support/repository.ts';

async function startWithClaude(options: JefeOptions) {
  const model = await startMockModel();
  onTestFinished(() => model.stop());
  return { model, jefe: await startJefe({ ...options, agents: { claude: makeRealAgent('claude', model.url) } }) };
}

const formatPlanBlock = (tasks: object[]) => `Here is the plan.\n\n\`\`\`json\n${JSON.stringify({ tasks })}\n\`\`\``;

test('a goal typed as one sentence ends as merged commits and a report, through Claude Code', async () => {
  const { model, jefe } = await startWithClaude({
    files: { 'math.js': '// Only sums so far.\n', 'README.md': '# Math\n' },
  });
  const repo = { repo: jefe.root };
  const start = jefe.getTip();
  const code = {
    id: 'code',
    role: 'developer',
    scope: 'Export a function that halves a number.',
    expectedArtifacts: ['diff'],
    files: ['half.mjs'],
    acceptance: ['half(4) is 2.'],
    verify: `node -e "import('./half.mjs').then(({ half }) => process.exit(half(4) - 2))"`,
  };
  const docs = {
    id: 'docs',
    role: 'auto',
    scope: 'Explain halving in the README.',
    expectedArtifacts: ['diff'],
    dependsOn: ['code'],
    files: ['README.md'],
    acceptance: ['The README explains half.'],
    verify: 'true',
  };
  const revisedTasks = [code, { ...docs, verify: 'grep -q half README.md' }];
  model.on('# Planner', (prompt) => {
    if (prompt.includes("The reviewer's blockers")) return [{ say: formatPlanBlock(revisedTasks) }];
    if (prompt.includes('Why that is not a valid plan')) return [{ say: formatPlanBlock([code, docs]) }];
    if (prompt.includes('Answer: No rounding'))
      return [{ say: formatPlanBlock([{ ...code, role: 'develper' }, docs]) }];
    return [
      { read: 'math.js' },
      { write: 'sneaked.js', content: 'x\n' },
      { say: 'QUESTION: Should halves be rounded?' },
    ];
  });
  model.on('# Reviewer', (prompt) => [
    { say: prompt.includes('"verify": "true"') ? 'VERDICT: BLOCKERS\n- docs proves nothing.' : 'VERDICT: OKAY' },
  ]);
  model.on('# Developer', [
    { write: 'half.mjs', content: 'export const half = (n) => n / 2;\n' },
    { say: 'I exported half, and half(4) is 2.' },
  ]);
  model.on('# Documentation writer', [
    { write: 'README.md', content: '# Math\n\n`half` halves a number.\n' },
    { say: 'The README explains half now.' },
  ]);

  const { id, intent } = await jefe.api.drafts.fromGoal({ ...repo, goal: 'Let people halve numbers and document it' });
  expect(intent?.trivial).toBe(false);
  expect(await jefe.api.drafts.waitUntilIdle({ ...repo, id })).toMatchObject({
    state: 'question',
    note: 'Should halves be rounded?',
  });
  expect(model.requests.join()).toContain('Only sums so far');

  await jefe.api.drafts.answer({ ...repo, id, text: 'No rounding' });
  const draft = await jefe.api.drafts.waitUntilIdle({ ...repo, id });
  expect(draft).toMatchObject({ state: 'editing', plan: { tasks: revisedTasks }, critique: { blockers: [] } });
  expect(draft.consultations.map(({ purpose }) => purpose).join(' ')).toBe('plan plan plan critique plan critique');
  expect(model.requests.join()).toMatch(
    /tasks\[0\]\.role: there is no role \S+develper\S+ the nearest is \S+developer/,
  );
  // Nothing runs before the launch, and the planner writes nothing.
  expect(await jefe.api.plans.status(repo)).toEqual({ plans: [], tasks: [] });
  expect(model.requests.join()).not.toContain('# Developer');
  expect([jefe.getTip(), runGit(jefe.root, 'status', '--porcelain')]).toEqual([start, '']);

  const plan = draft.plan as OrchestrationPlan;
  await jefe.api.plans.launch({ ...repo, plan, draftId: id, policy: { approve: true, keepGoing: false } });
  expect(await jefe.waitUntilIdle(id)).toMatchObject({
    code: { status: 'merged' },
    docs: { status: 'merged', role: 'doc-writer' },
  });
  expect(runGit(jefe.root, 'log', '--format=', '--name-only', `${start}..main`).split(/\n+/)).toEqual([
    'README.md',
    'half.mjs',
  ]);
  expect(readFileSync(join(jefe.root, 'README.md'), 'utf8')).toContain('halves a number');
  const { markdown } = await jefe.api.plans.report({ ...repo, planId: id });
  for (const words of ['Let people halve numbers', jefe.getTip().slice(0, 10), 'doc-writer'])
    expect(markdown).toContain(words);
  const trace = (await jefe.getTraceMessages(id)).join('\n');
  for (const reason of ['needs a plan', 'The planner asks', 'returned to the planner', 'docs proves nothing']) {
    expect(trace).toContain(reason);
  }
  await expect(jefe.api.drafts.waitUntilIdle({ ...repo, id })).rejects.toThrow(matchError('draft_not_found', id));
}, 240_000);

test("looker's model receives the bytes of its image and its PDF", async () => {
  const image = Buffer.from(
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
    'base64',
  );
  const pdf = Buffer.from('%PDF-1.4\n1 0 obj <</Type/Catalog>> endobj\ntrailer <</Root 1 0 R>>\n%%EOF\n');
  const { model, jefe } = await startWithClaude({ files: { 'shots/dot.png': image, 'invoice.pdf': pdf } });
  model.on('# Looker', [{ say: 'The image is one red dot, and the PDF has no pages.' }]);

  const attachments = [join(jefe.root, 'shots/dot.png'), 'invoice.pdf'];
  const task = await jefe.api.plans.add({ repo: jefe.root, scope: 'What do these show?', attachments, start: true });
  expect((await jefe.waitUntilIdle(task.planId))[task.id]).toMatchObject({ role: 'looker', status: 'done' });
  const sent = model.requests
    .flatMap((body) => JSON.parse(body).messages ?? [])
    .flatMap(({ content }) => content)
    .flatMap((block) => (block.source ? [[block.type, block.source.media_type, block.source.data]] : []));
  expect(sent).toContainEqual(['image', 'image/png', image.toString('base64')]);
  expect(sent).toContainEqual(['document', 'application/pdf', pdf.toString('base64')]);
});

test('the model is given the pack of a binding, the pack of a role, and an overridden role', async () => {
  const files = {
    'packs/house/core.md': 'HOUSE-CORE',
    'packs/house/rules/sql.md': 'HOUSE-RULE',
    'packs/house/rules/css.md': 'HOUSE-UNBOUND',
    'packs/ceet-sales/core.md': 'SALES-CORE',
    'packs/ceet-sales/agents/closer.md': 'SALES-AGENT',
    '.jefe/roles/explorer.md': 'You are OUR-EXPLORER.',
    'notes.txt': 'Notes.\n',
  };
  const { model, jefe } = await startWithClaude({ files, settings: { packs: 'packs' } });
  model.on('Original User Request', [{ read: 'notes.txt' }, { say: 'The notes hold one word.' }]);
  const reader = (id: string, role: string, more = {}) => ({
    id,
    role,
    scope: `Read ${id}`,
    expectedArtifacts: ['report'],
    ...more,
  });
  const tasks = [
    reader('bound', 'backend-engineer', { binding: { pack: 'house', artifact: 'rules/sql.md' } }),
    reader('named', 'ceet-sales'),
    reader('overridden', 'xx-explorer'),
  ];
  const ended = await jefe.run({ schemaVersion: '1.0.0', planId: 'plan', goal: 'Learn', tasks });

  expect(Object.values(ended).map(({ status }) => status)).toEqual(['done', 'done', 'done']);
  const marks = (id: string) =>
    model.requests.find((body) => body.includes(`Read ${id}`))?.match(/(HOUSE|SALES|OUR)-[A-Z]+/g);
  expect(tasks.map(({ id }) => marks(id))).toEqual([
    ['HOUSE-CORE', 'HOUSE-RULE'],
    ['SALES-CORE', 'SALES-AGENT'],
    ['OUR-EXPLORER'],
  ]);
  const trace = (await jefe.getTraceMessages()).join('\n');
  expect(trace).toContain("pack house (core.md, rules/sql.md) by the task's binding");
  expect(trace).toContain('pack ceet-sales (core.md, agents/closer.md) by its name');
  expect(trace).toContain('explorer uses its profile in .jefe/roles');
});
