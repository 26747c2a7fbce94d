import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { TOKEN } from '#test/support/fake-secrets.ts';
import { expect, expectAccessible, test } from './support/fixture.ts';

const createTaskFields = (id: string) => ({
  expectedArtifacts: ['diff'],
  files: [`${id}.txt`],
  acceptance: [`${id}.txt exists.`],
  verify: `test -s ${id}.txt`,
});
const DRAFTED = [
  { id: 'limiter', role: 'auto', scope: 'Implement the rate limiter', ...createTaskFields('limiter') },
  { id: 'manual', role: 'auto', scope: 'Write a guide to the limits', ...createTaskFields('manual') },
];

/** As planner it asks once and then drafts; as reviewer it approves; in any other role it writes one file. */
const SCRIPT = `case "$JEFE_ROLE" in
  planner) if grep -q 'Answer: By API key'; then echo "$DRAFT"; else echo 'QUESTION: Are requests counted by address or by key?'; fi ;;
  reviewer) echo 'Each task has its own files.'; echo 'VERDICT: OKAY' ;;
  *) echo done > "$JEFE_TASK_ID.txt"; echo Done. ;;
esac`;
const agents = {
  script: {
    type: 'command' as const,
    command: ['sh', '-c', SCRIPT],
    env: { DRAFT: JSON.stringify({ tasks: DRAFTED }) },
  },
};

const getField = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
const getRow = (page: Page, name: string) => page.getByRole('list', { name: 'Tasks' }).getByRole('button', { name });

test('a goal becomes a draft, which is edited, survives a reload, and is launched', async ({ page, jefe }) => {
  const project = await jefe.project({ agents, settings: { budgetUsd: 5 } });
  await project.open('plan');
  await getField(page, 'Goal').fill('Add rate limiting and describe it in the manual');
  await expectAccessible(page);
  await page.keyboard.press('ControlOrMeta+Enter');

  await expect(page.getByText('Are requests counted by address or by key?')).toBeVisible();
  await page.keyboard.type('By API key');
  await page.keyboard.press('ControlOrMeta+Enter');
  const overview = page.getByRole('region', { name: 'Plan overview' });
  await expect(overview).toContainText('The goal needs a plan');
  await expect(overview).toContainText('Each task has its own files.');

  await page.locator('.react-flow__node', { hasText: 'manual' }).click();
  const role = page.getByRole('combobox', { name: 'Role' });
  await expect(role).toHaveAccessibleDescription(/doc-writer.*"guide"/);
  await role.selectOption('copywriter');
  await getField(page, 'Files it may change').fill('*.txt');
  await expect(page.getByText('Overlaps limiter')).toBeVisible();
  await getField(page, 'Deadline').fill('soon');
  await expect(getField(page, 'Deadline')).toHaveAccessibleDescription(/must be a duration/);
  await expectAccessible(page);
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(page.getByText('Fix 1 error before launching')).toBeVisible();
  await getField(page, 'Deadline').fill('20m');
  await page.getByRole('combobox', { name: 'Depends on' }).selectOption('limiter');
  await page.getByRole('button', { name: 'Add the dependency' }).click();
  await expect(page.getByRole('img', { name: 'manual depends on limiter' })).toBeAttached();
  await expect(page.getByText('Overlaps limiter')).toBeHidden();

  // The reload comes before the last keys are saved.
  const verify = `T=${TOKEN}; test \${#T} = ${TOKEN.length} && grep done manual.txt`;
  const maskedVerify = verify.replace(TOKEN, '[masked]');
  await getField(page, 'Verify command').fill(verify);
  await page.reload();
  await expect(page.getByText('Saved', { exact: true })).toBeVisible();
  const downloading = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export' }).click();
  expect(JSON.parse(readFileSync(await (await downloading).path(), 'utf8')).tasks).toEqual([
    DRAFTED[0],
    {
      ...DRAFTED[1],
      role: 'copywriter',
      files: ['*.txt'],
      deadline: '20m',
      dependsOn: ['limiter'],
      verify,
    },
  ]);

  await page.keyboard.press('ControlOrMeta+Enter');
  const dialog = page.getByRole('dialog', { name: 'Launch this plan?' });
  await expect(dialog.getByRole('code')).toHaveText(['test -s limiter.txt', maskedVerify]);
  await expect(dialog).toContainText(/budget.*script/);
  await dialog.getByLabel('Approve automatically').check();
  await dialog.getByLabel('Keep going after a failure').check();
  await expectAccessible(page);
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(page).toHaveURL(/#\/lanes/);
  expect(await project.waitForTask('manual', 'merged')).toMatchObject({ role: 'copywriter' });
  expect((await jefe.api.plans.status({ repo: project.repo })).plans[0]!.policy).toEqual({
    approve: true,
    keepGoing: true,
    persistent: true,
  });

  await project.open('task', { taskKey: (await project.waitForTask('manual', 'merged')).key });
  await page.getByRole('tab', { name: 'Details' }).click();
  await expect(page.getByText(maskedVerify)).toBeVisible();
});

test('duplicates in a pasted backlog are kept, dropped or made to wait', async ({ page, jefe }) => {
  const project = await jefe.project({ agents });
  const dialog = page.getByRole('dialog');
  await project.open('plan');
  await page.getByRole('button', { name: 'Add a single task' }).click();
  await getField(page, 'What to do').fill('Test the parser of ISO dates with leap years');
  await expect(dialog).toContainText('test-engineer');
  await dialog.getByRole('button', { name: 'Add for later' }).click();
  await expect(page.getByRole('button', { name: 'Resume' }).first()).toBeVisible();
  const [earlier] = (await jefe.api.plans.status({ repo: project.repo })).tasks;

  const backlog = [
    'Fix the redirect loop after login',
    'Fix redirect loop after the login',
    'Document the CSV export of invoices',
    'Document CSV export of the invoices',
    'Test the ISO date parser with leap years',
  ];
  await page.keyboard.press('c');
  await page.getByRole('radio', { name: 'Backlog' }).click();
  await getField(page, 'Backlog').fill(backlog.map((line) => `- ${line}`).join('\n'));
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(page.getByRole('list', { name: 'Problems' }).getByRole('button')).toHaveCount(3);

  const pair = page.getByRole('group', { name: 'Likely duplicate' });
  await page.keyboard.press('p');
  await expect(pair.getByRole('paragraph')).toHaveText([backlog[1]!, backlog[0]!]);
  await expectAccessible(page);
  await pair.getByRole('button', { name: 'Drop this one' }).click();
  await expect(getRow(page, backlog[1]!)).toBeHidden();
  await page.keyboard.press('x');
  await expect(getRow(page, backlog[2]!)).toBeHidden();
  await page.keyboard.press('u');
  await expect(getRow(page, backlog[2]!)).toBeVisible();
  await page.keyboard.press('u');
  await expect(getRow(page, backlog[1]!)).toBeVisible();
  await page.keyboard.press('x');
  await getRow(page, backlog[3]!).click();
  await pair.getByRole('button', { name: 'Make this one wait' }).click();
  await getRow(page, backlog[4]!).click();
  await expect(pair).toContainText(earlier!.spec.scope);
  await pair.getByRole('button', { name: 'Keep both' }).click();

  // The owner stores the decisions, so they survive without localStorage.
  const getDraft = () => jefe.api.drafts.waitUntilIdle({ repo: project.repo, id: 'backlog' });
  await expect.poll(async () => Object.values((await getDraft()).duplicateDecisions)).toEqual(['wait', 'keep']);
  await expect(page.getByText('Saved', { exact: true })).toBeVisible();
  await page.evaluate(() => localStorage.removeItem('jefe.preferences'));
  await page.reload();
  await getRow(page, backlog[4]!).click();
  await expect(pair.getByRole('button', { name: 'Keep both', pressed: true })).toBeVisible();

  await page.getByRole('button', { name: 'Launch' }).click();
  await dialog.getByRole('button', { name: 'Launch' }).click();
  await expect(page).toHaveURL(/planId=backlog/);
  const { tasks } = await jefe.api.plans.waitUntilIdle({ repo: project.repo, planId: 'backlog' });
  expect(tasks.map(({ spec, status, dependsOn }) => [spec.scope, status, dependsOn])).toEqual([
    [backlog[0], 'verified', []],
    [backlog[2], 'verified', []],
    [backlog[3], 'verified', [tasks[1]!.key]],
    [backlog[4], 'verified', []],
  ]);
});

test('a draft of an earlier version opens, and takes over its decisions from localStorage', async ({ page, jefe }) => {
  const { repo, open } = await jefe.project({ agents });
  const content = '- Fix the redirect loop after login\n- Fix redirect loop after the login';
  const { id, plan } = await jefe.api.drafts.fromText({ repo, kind: 'backlog', content });
  await jefe.stop();
  const [fileName] = globSync('.git/**/drafts/*.json', { cwd: repo });
  const stored = JSON.parse(readFileSync(join(repo, fileName!), 'utf8'));
  delete stored.draft.duplicateDecisions;
  writeFileSync(join(repo, fileName!), JSON.stringify(stored));
  await jefe.start();

  await open('queue');
  const [first, second] = (plan as any).tasks;
  const decisions = { [JSON.stringify([second.id, first.id])]: 'keep' };
  const preferences = { state: { duplicateChoices: { [`draft ${repo} ${id}`]: decisions } }, version: 0 };
  await page.addInitScript((json) => localStorage.setItem('jefe.preferences', json), JSON.stringify(preferences));
  await open('plan', { draftId: id });
  await getRow(page, second.scope).click();
  await expect(page.getByRole('button', { name: 'Keep both', pressed: true })).toBeVisible();
  expect((await jefe.api.drafts.waitUntilIdle({ repo, id })).duplicateDecisions).toEqual(decisions);
  await expect
    .poll(() => page.evaluate(() => JSON.parse(localStorage.getItem('jefe.preferences')!).state.duplicateChoices))
    .toEqual({});
});

test('a dropped plan file is corrected and extended, and launching asks for trust', async ({ page, jefe }) => {
  const project = await jefe.project({ agents, trusted: false });
  async function dropFile(name: string, text: string) {
    const dataTransfer = await page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([file.text], file.name));
        return transfer;
      },
      { name, text },
    );
    await page.getByText('What should be done?').dispatchEvent('drop', { dataTransfer });
  }
  await project.open('plan');
  await dropFile('broken.json', '{\n  "tasks": [\n  oops');
  await expect(getField(page, 'Goal')).toHaveAccessibleDescription(/broken\.json.*3/);

  const tasks = [
    { ...DRAFTED[0], role: 'develper' },
    { ...DRAFTED[1], dependsOn: ['limiter'] },
  ];
  await dropFile(
    'plan.json',
    JSON.stringify({ schemaVersion: '1.0.0', planId: 'dropped', goal: 'Limit requests', tasks }),
  );
  await expect(page.getByRole('list', { name: 'Problems' })).toContainText('"developer"');
  await page.keyboard.press('p');
  await page.getByRole('combobox', { name: 'Role' }).selectOption('developer');
  // On its way, the new id is for a moment that of the other task.
  await getField(page, 'Task id').clear();
  await page.keyboard.type('manual-limits');
  await page.keyboard.press('Escape');
  await page.keyboard.press('n');
  await page.keyboard.type('Implement the status page');
  await expect(getRow(page, 'Implement the status page')).toContainText('developer');
  await expect(page.locator('.react-flow__node')).toHaveCount(3);
  const getHandle = (name: string, side: string) =>
    page.locator('.react-flow__node', { hasText: name }).locator(`.react-flow__handle-${side}`);
  await getHandle('task-3', 'right').dragTo(getHandle('guide', 'left'), { steps: 3 });
  await expect(page.getByRole('img', { name: 'manual depends on task-3' })).toBeAttached();
  await expect(page.getByText('Valid', { exact: true })).toBeVisible();

  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(page.getByRole('dialog')).toContainText('git --version');
  await page.getByRole('button', { name: 'Trust and launch' }).click();
  await expect(page).toHaveURL(/planId=dropped/);
  expect((await project.task('manual')).dependsOn).toEqual(['dropped/manual-limits', 'dropped/task-3']);
  await project.waitForTask('task-3', 'verified');
});

test('when the planner fails, the goal is kept and the plan can be written manually', async ({ page, jefe }) => {
  const broken = { type: 'command' as const, command: ['sh', '-c', 'echo "The model is away." >&2; exit 3'] };
  const project = await jefe.project({ agents: { broken } });
  await project.open('plan');
  await getField(page, 'Goal').fill('Redesign the checkout');
  await page.reload();
  await page.getByRole('button', { name: 'Draft the plan' }).click();
  await expect(page.getByText('The model is away.')).toBeVisible();
  await page.getByRole('button', { name: 'Write it manually' }).click();
  await expect(getField(page, 'Plan id')).toHaveValue('redesign-checkout');
  await expect(getField(page, 'Goal')).toHaveValue('Redesign the checkout');

  await page.getByRole('button', { name: 'Discard the draft' }).click();
  await page.getByRole('button', { name: 'Discard', exact: true }).click();
  await expect(page.getByText('What should be done?')).toBeVisible();
  await expect(page.getByRole('link', { name: 'Redesign the checkout' })).toBeHidden();
});

test('a draft reports a wrong target, plan id or task id at once, and a rename preserves dependents', async ({
  page,
  jefe,
}) => {
  const project = await jefe.project({ agents });
  await project.launch(makePlan([makePlanTask('earlier')]));
  const tasks = [makePlanTask('api'), makePlanTask('schema'), makePlanTask('client', { dependsOn: ['schema'] })];
  const { id } = await jefe.api.drafts.save({ repo: project.repo, plan: makePlan(tasks, { target: 'mian' }) });
  await project.open('plan', { draftId: id });
  await expect(getField(page, 'Plan id')).toHaveAccessibleDescription(/already launched/);
  await expect(getField(page, 'Target branch')).toHaveAccessibleDescription(/"mian".*"main"/);
  await expect(page.getByText('2 errors', { exact: true })).toBeVisible();
  await getField(page, 'Plan id').fill('second');
  await getField(page, 'Target branch').fill('main');
  await expect(page.getByText('Valid', { exact: true })).toBeVisible();

  await getRow(page, 'Write schema').click();
  await getField(page, 'Task id').fill('api');
  await getField(page, 'Deadline').focus();
  await expect(getField(page, 'Task id')).toHaveAccessibleDescription(/stays "schema"/);
  await getField(page, 'Task id').fill('tables');
  await expect(page.getByRole('img', { name: 'client depends on tables' })).toBeAttached();
});
