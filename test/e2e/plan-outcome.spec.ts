import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { makeScriptedAgent } from '#test/support/scripted-agent.ts';
import { expect, test } from './support/fixture.ts';
import { getCard } from './support/screen.ts';

test('an undone task reads "Undone" and is not delivered, until its undo is undone', async ({ page, jefe }) => {
  const project = await jefe.project({ agents: { agent: makeScriptedAgent() } });
  const { repo } = project;
  const undo = async (key: string) => {
    const revert = await jefe.api.tasks.undo({ repo, key });
    await jefe.api.plans.waitUntilIdle({ repo, planId: revert.planId });
    return revert.key;
  };
  const { a } = await project.run(makePlan([makePlanTask('a')]), { approve: true });
  await project.open('lanes', { planId: 'plan' });
  await expect(page.getByText('Finished', { exact: true })).toBeVisible();

  const revertKey = await undo(a.key);
  await expect(getCard(page, 'a')).toContainText('Undone');
  await expect(page.getByText('Ended: 0 of 1 delivered')).toBeVisible();
  await page.getByRole('button', { name: 'Report' }).click();
  await expect(page.getByRole('dialog')).toContainText(/Delivered\s*No task is merged/);

  await undo(revertKey);
  await project.open('queue');
  const row = page.getByRole('listitem', { name: 'a', exact: true });
  await expect(row).toContainText('Merged');
  await expect(row).not.toContainText('Undone');
  await row.getByRole('button', { name: 'Undo' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Undo' }).click();
  await expect(row).toContainText('Undone');
});

test('a plan that only awaits an answer waits, and its deadline is paused', async ({ page, jefe }) => {
  const agent = makeScriptedAgent({ a: [{ waitFor: 'ask', say: 'QUESTION: Which colour?' }, { waitFor: 'ever' }] });
  const project = await jefe.project({ agents: { agent } });
  await project.open('lanes');
  await project.launch(makePlan([makePlanTask('a')]));
  await expect(page.getByRole('main').getByText('Running', { exact: true })).toBeVisible();
  await expect(getCard(page, 'a')).toContainText(/\ds of 2h/);
  agent.release('ask');
  await expect(page.getByRole('main').getByText('Waits for you', { exact: true })).toBeVisible();
  await expect(getCard(page, 'a')).toContainText('deadline paused');
});

test('automatic approval survives "Add for later", a crash and a resume', async ({ page, jefe }) => {
  const agent = {
    type: 'command' as const,
    command: ['sh', '-c', 'echo 1 >> out; [ "$JEFE_ATTEMPT" != 1 ] || sleep 60; echo Done'],
  };
  const project = await jefe.project({ agents: { agent } });
  await project.open('lanes');
  await page.getByRole('button', { name: 'Add a single task' }).click();
  await page.getByRole('dialog').getByRole('textbox').first().fill('Implement the output file');
  await page.getByRole('checkbox', { name: 'Approve automatically' }).check();
  await page.getByRole('button', { name: 'Add for later' }).click();
  await page.getByRole('button', { name: 'Resume' }).click();
  await expect(page.getByRole('main')).toContainText(/approves automatically.*In progress/);

  await jefe.stop('SIGKILL');
  await jefe.start();
  await project.open('lanes');
  await page.getByRole('button', { name: 'Resume' }).click();
  await expect(page.getByText('1 task merged into main.')).toBeVisible();
});

test('a retry in a paused plan says so, and only a real resume is recorded as one', async ({ page, jefe }) => {
  const agent = makeScriptedAgent({ a: [{ say: 'ROLE_EXECUTION_FAILED: no database' }, { write: { a: 'a' } }] });
  const project = await jefe.project({ agents: { agent } });
  const planInput = { repo: project.repo, planId: 'plan' };
  const countResumes = async () =>
    (await jefe.api.trace.plan(planInput)).filter(({ code }) => code === 'decision.resumed').length;
  const { a } = await project.run(makePlan([makePlanTask('a')]));
  await project.open('lanes');
  await page.getByRole('button', { name: 'More about this plan' }).click();
  await page.getByRole('menuitem', { name: 'Approve automatically' }).click();
  await expect(page.getByText('approves automatically')).toBeVisible();
  expect(await countResumes()).toBe(0);

  await jefe.api.plans.pause(planInput);
  await project.open('task', { taskKey: a.key });
  await page.getByRole('button', { name: 'Retry' }).click();
  await expect(page.getByText('a starts when you resume its plan')).toBeVisible();
  await page.getByRole('button', { name: 'Resume the plan' }).click();
  await project.waitForTask('a', 'merged');
  expect(await countResumes()).toBe(1);
});
