import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { TOKEN } from '#test/support/fake-secrets.ts';
import { startMockModel } from '#test/support/mock-model.ts';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { makeRealAgent } from '#test/support/real-agents.ts';
import { runGit, makeTempDirectory } from '#test/support/repository.ts';
import { makeScriptedAgent } from '#test/support/scripted-agent.ts';
import { expect, expectAccessible, test } from './support/fixture.ts';

const getHeader = (page: Page) => page.locator('main > header');
const getButton = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const confirmDialog = (page: Page, name: string) =>
  page.getByRole('dialog').getByRole('button', { name, exact: true }).click();

async function chooseMenuItem(page: Page, menu: string, item: string) {
  await getButton(page, menu).click();
  await page.getByRole('menuitem', { name: item }).click();
}

test('Claude Code is followed live, given a permission and an answer, and its cost is shown', async ({
  page,
  jefe,
}) => {
  const model = await startMockModel();
  try {
    model.on('Greet the visitor', [
      { write: '.claude/note.txt', content: 'guarded\n' },
      { ask: 'In which language?', choices: ['English', 'Spanish'] },
      { write: 'greeting.txt', content: 'Buenos días\n' },
      { say: 'The greeting is written.' },
    ]);
    const project = await jefe.project({ agents: { claude: makeRealAgent('claude', model.url) } });
    await project.open('queue');
    await expect(page.getByRole('heading', { name: 'Merge queue' })).toBeVisible();
    await project.launch(makePlan([makePlanTask('greet', { scope: 'Greet the visitor' })]));
    await project.open('task', { taskKey: 'plan/greet', tab: 'transcript' });
    const transcript = page.getByRole('group', { name: 'Transcript' });

    await expect(page.getByRole('group', { name: 'Request' })).toHaveText('Edit: .claude/note.txt');
    await expectAccessible(page);
    await getButton(page, 'Deny').click();
    await expect(page.getByText('In which language?').first()).toBeVisible();
    await getButton(page, 'Spanish').click();
    await expect(transcript).toContainText('The greeting is written.');
    expect(model.requests.at(-1)).toMatch(/The user denied this.*Spanish/s);

    await expect(transcript).not.toContainText('Buenos días');
    await page.keyboard.press('/');
    await page.keyboard.type('BUENOS');
    await expect(page.locator('mark').first()).toHaveText('Buenos');
    await page.getByRole('list', { name: 'Matches' }).getByRole('button').first().click();
    await expect(transcript.getByRole('button', { name: 'Write', expanded: true })).toBeVisible();
    await expect(transcript).toContainText('Buenos días');

    const { attempts } = await project.waitForTask('greet', 'verified');
    expect(attempts[0]!.candidate?.paths).toEqual(['greeting.txt']);
    await page.getByRole('tab', { name: 'Attempts' }).click();
    await expect(page.getByRole('row', { name: 'Attempt 1' })).toContainText(/Passed.*\d,\d{3}\$0\.\d+/);
  } finally {
    await model.stop();
  }
});

test('a running task takes a follow-up, is opened, taken over and handed back', async ({ page, jefe }) => {
  const agent = makeScriptedAgent({
    slow: [
      { write: { 'work.txt': 'by the agent\n' }, run: 'seq 1 200000', waitFor: 'never' },
      { run: 'echo Understood', waitFor: 'never' },
    ],
  });
  const opened = join(makeTempDirectory(), 'opened');
  const editor = ['sh', '-c', `echo "$0" > '${opened}'`];
  const terminal = ['sh', '-c', 'touch terminal.txt'];
  const project = await jefe.project({ agents: { agent }, settings: { editor, terminal } });
  await project.launch(makePlan([makePlanTask('slow'), makePlanTask('later', { dependsOn: ['slow'] })]));
  await project.open('task', { taskKey: 'plan/slow', tab: 'transcript' });
  const transcript = page.getByRole('group', { name: 'Transcript' });

  await expect(transcript).toContainText('200000');
  await page.keyboard.press('m');
  await page.keyboard.type('Keep it short.');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(transcript.getByText('Understood')).toBeInViewport();
  expect(agent.getPrompts('slow')[1]).toContain('Keep it short.');
  const earlier = page.getByRole('button', { name: 'Load earlier output' });
  const before = await earlier.innerText();
  await earlier.click();
  await expect(earlier.filter({ hasText: before })).toHaveCount(0);
  await page.getByRole('tab', { name: 'Prompt' }).click();
  await expect(page.getByRole('group', { name: 'Prompt' })).toHaveText(agent.getPrompts('slow')[0]!);

  await chooseMenuItem(page, 'More actions', 'Open in the editor');
  await expect.poll(() => existsSync(opened) && readFileSync(opened, 'utf8')).toMatch(/\n$/);
  const workspace = readFileSync(opened, 'utf8').trim();
  await chooseMenuItem(page, 'More actions', 'Take over manually');
  await confirmDialog(page, 'Take over');
  await expect(page.getByRole('region', { name: 'Manual takeover' })).toContainText(workspace);
  await getButton(page, 'Open a terminal').click();
  await expect.poll(() => existsSync(join(workspace, 'terminal.txt'))).toBe(true);

  await project.open('task', { taskKey: 'plan/later' });
  await chooseMenuItem(page, 'More actions', 'Change the role');
  await page.getByLabel('Role', { exact: true }).selectOption('doc-writer');
  await confirmDialog(page, 'Change the role');
  await expect(page.getByText('later · doc-writer')).toBeVisible();
  await chooseMenuItem(page, 'More actions', 'Cancel the task');
  await confirmDialog(page, 'Cancel the task');
  await expect(getHeader(page)).toContainText('Cancelled');
  await expectAccessible(page);

  await getButton(page, 'Next').click();
  await getButton(page, 'Hand back').click();
  const { attempts } = await project.waitForTask('slow', 'verified');
  expect(attempts.at(-1)).toMatchObject({ candidate: { source: 'manual', paths: ['terminal.txt', 'work.txt'] } });
});

test('a blocked task is retried, switched, given to a general agent, widened or waived', async ({ page, jefe }) => {
  const failing = { say: 'ROLE_EXECUTION_FAILED: the database is down' };
  const agent = makeScriptedAgent({
    stuck: failing,
    strays: { write: { 'inside.txt': 'a\n', 'pages/[id].txt': 'b\n' } },
    leaky: { write: { 'sample.js': `const token = '${TOKEN}';\n` } },
  });
  const spare = makeScriptedAgent({ stuck: [failing, { write: { 'done.txt': 'done\n' } }] });
  const project = await jefe.project({ agents: { agent, spare }, settings: { defaultAgent: 'agent' } });
  const tasks = [
    makePlanTask('stuck', { role: 'backend-engineer' }),
    makePlanTask('strays', { files: ['inside.txt'] }),
    makePlanTask('leaky'),
  ];
  await project.run(makePlan(tasks, { onFailure: 'continue' }));
  const expectBlockedAfter = (count: number) =>
    expect(page.locator('main')).toContainText(new RegExp(`Blocked\\..*Attempts${count}`));

  await project.open('task', { taskKey: 'plan/stuck' });
  await expect(page.getByRole('region', { name: 'Blocked' })).toContainText('the database is down');
  await getButton(page, 'Retry').click();
  await expectBlockedAfter(2);
  await getButton(page, 'Switch agent or model').click();
  await page.getByLabel('Agent', { exact: true }).selectOption('spare');
  await page.getByLabel('Model', { exact: true }).fill('large');
  await confirmDialog(page, 'Retry');
  await expectBlockedAfter(3);
  expect(await project.task('stuck')).toMatchObject({ agent: 'spare', model: 'large' });
  await chooseMenuItem(page, 'Fall back', 'Give it to a general agent');
  await project.waitForTask('stuck', ({ role }) => role === 'developer');

  await project.open('task', { taskKey: 'plan/strays' });
  await expect(page.getByRole('group', { name: 'pages/[id].txt' }).getByText('scope', { exact: true })).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel('Attempt', { exact: true }).selectOption({ index: 0 });
  await expect(page.getByText('This is attempt 1.')).toBeVisible();
  await getButton(page, 'Widen the scope').click();
  await expect(page.getByLabel('Files to allow')).toHaveValue('pages/[id].txt');
  await confirmDialog(page, 'Widen');
  await expect(getHeader(page)).toContainText('Verified');

  await project.open('task', { taskKey: 'plan/leaky' });
  await getButton(page, 'Waive a finding').click();
  await page.getByLabel('Why it is not a secret').fill('A made-up sample');
  await confirmDialog(page, 'Waive');
  await expect(page.getByRole('region', { name: 'Changes' })).toContainText('secrets, waived');
  expect((await project.waitForTask('leaky', 'verified')).waivers).toMatchObject([{ reason: 'A made-up sample' }]);
});

test('a failing target’s command is narrowed or waived', async ({ page, jefe }) => {
  const settings = { test: 'exit 1', checks: { lint: 'exit 2' } };
  const project = await jefe.project({ agents: { agent: makeScriptedAgent() }, settings });
  await project.run(makePlan([makePlanTask('honest')]));
  await project.open('task', { taskKey: 'plan/honest' });

  await getButton(page, 'Narrow the command').click();
  await expect(page.getByLabel('Command', { exact: true })).toHaveValue('exit 1');
  await page.getByLabel('Command', { exact: true }).fill('test -e honest.txt');
  await confirmDialog(page, 'Use this command');
  await expect(page.getByRole('region', { name: 'Blocked' })).toContainText('lint');
  await getButton(page, 'Waive the gate').click();
  await page.getByLabel('Reason').fill('The linter is broken');
  await confirmDialog(page, 'Waive');
  await getButton(page, 'Approve').click();
  await expect(getHeader(page)).toContainText('Merged');
  expect(runGit(project.repo, 'show', 'main:honest.txt')).toBe('honest');
});
