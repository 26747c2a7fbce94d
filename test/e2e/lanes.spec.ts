import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { runGit } from '#test/support/repository.ts';
import { makeScriptedAgent } from '#test/support/scripted-agent.ts';
import { createBigProject } from './support/big-plan.ts';
import { expect, expectAccessible, test } from './support/fixture.ts';
import { getCard, runCommand, getSidebar, getTitle } from './support/screen.ts';

test('each card of a large plan says what its task does or waits for, at any width', async ({ page, jefe }) => {
  const { repo } = await createBigProject(jefe);
  await page.setViewportSize({ width: 2560, height: 1440 });
  await jefe.open('lanes', { repo });
  await expect(page.getByRole('heading', { level: 2 })).toHaveCount(8);
  const running = page
    .getByRole('region', { name: 'backend-engineer' })
    .getByRole('link', { name: 'idempotency In progress' });
  await expect(running).toContainText('npm test -- --grep idempotency');
  await expect(running).toContainText(/scripted.*attempt 1.*\ds of 2h.*cost unknown/);
  await expect(getCard(page, 'load-test')).toContainText('Running verify');
  await expect(getCard(page, 'dunning')).toContainText(/Blocked.*verify failed.*attempt 3/);
  await expect(getCard(page, 'ci-matrix')).toContainText('tamper flagged');
  await expect(getCard(page, 'tax-rates')).toContainText(/\d passed.*\d not checked/);
  await expect(getCard(page, 'refund-api')).toContainText(/Pending.*idempotency/);
  await expect(getCard(page, 'history-export')).toContainText(/Pending.*src\/billing-history\.ts/);

  await page.setViewportSize({ width: 1024, height: 700 });
  await expectAccessible(page);
  await expect(page.getByRole('button', { name: 'More about this plan' })).toBeInViewport({ ratio: 1 });
  await page.getByRole('button', { name: '3 blocked' }).click();
  await expect(page.getByRole('heading', { level: 2 })).toHaveText(['backend-engineer', 'frontend-engineer']);
  await page.keyboard.press('Escape');
  await expect(page.getByRole('heading', { level: 2 })).toHaveCount(8);

  for (const key of ['j', 'l', 'l', 'l', 'ArrowRight', 'ArrowDown']) await page.keyboard.press(key);
  await expect(getCard(page, 'billing-history')).toBeInViewport({ ratio: 1 });
  await page.keyboard.press('Enter');
  await expect(getTitle(page)).toContainText('Rebuild the billing history page');
  await page.keyboard.press('u');
  await expect(getCard(page, 'billing-history')).toHaveAttribute('aria-current', 'true');

  for (const name of ['Needs you', 'Merge queue', 'Trace', 'Settings']) {
    await getSidebar(page).getByRole('link', { name }).click();
    await expect(getTitle(page)).toContainText(name);
    await expect(page.getByText('Loading…')).toHaveCount(0);
    const overflow = await page.getByRole('main').evaluate((main) => main.scrollWidth - main.clientWidth);
    expect(overflow, name).toBe(0);
  }
});

test('a plan is paused, resumed and cancelled', async ({ page, jefe }) => {
  const createWaitingTurn = (id: string) => ({ write: { [`${id}.txt`]: id }, waitFor: id });
  const agent = makeScriptedAgent({ first: createWaitingTurn('first'), second: createWaitingTurn('second') });
  const project = await jefe.project({ agents: { agent }, settings: { parallel: 1 } });
  await project.open('lanes');
  await expect(page.getByRole('heading', { name: 'No plan yet' })).toBeVisible();
  await project.launch(makePlan([makePlanTask('first'), makePlanTask('second'), makePlanTask('third')]));
  await expect(getCard(page, 'second')).toContainText(/Pending.*slot/);

  await page.getByRole('button', { name: 'Pause' }).click();
  await expect(getCard(page, 'second')).toContainText(/paused/i);
  agent.release('first');
  await expect(getCard(page, 'first')).toContainText('Verified');
  expect(agent.getPrompts('second')).toEqual([]);
  await project.approve('first');

  await page.getByRole('button', { name: 'Resume' }).click();
  await expect(getCard(page, 'second')).toContainText('In progress');
  await runCommand(page, 'Cancel the plan');
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel the plan' }).click();
  await expect(page.getByRole('group', { name: 'Progress' }).getByRole('button')).toHaveText([
    '1 merged',
    '2 cancelled',
  ]);
  await expect(page.getByText('1 task merged into main.')).toBeVisible();
  await expect(page.getByText('Ended: 1 of 3 delivered')).toBeVisible();
  expect(runGit(project.repo, 'ls-tree', '--name-only', 'main')).toBe('README.md\nfirst.txt\njefe.json');
});

test('a halted plan is continued, and then approves automatically', async ({ page, jefe }) => {
  const agent = makeScriptedAgent({ broken: { say: 'ROLE_EXECUTION_FAILED: no database' } });
  const project = await jefe.project({ agents: { agent }, settings: { parallel: 1 } });
  await project.run(makePlan([makePlanTask('broken'), makePlanTask('fine')]));
  await project.open('lanes');
  await expect(page.getByText('broken is blocked.', { exact: true })).toBeVisible();
  await page.getByRole('button', { name: 'Continue with the rest' }).click();
  await expect(getCard(page, 'fine')).toContainText('Verified');
  await page.getByRole('button', { name: 'More about this plan' }).click();
  await page.getByRole('menuitem', { name: 'Approve automatically' }).click();
  await expect(getCard(page, 'fine')).toContainText('Merged');
});

test('a lane of a thousand tasks draws only those in view', async ({ page, jefe }) => {
  const agent = makeScriptedAgent({ t0: { waitFor: 'ever' } });
  const project = await jefe.project({ agents: { agent }, settings: { parallel: 1 } });
  await project.launch(makePlan(Array.from({ length: 1000 }, (_, index) => makePlanTask(`t${index}`))));
  await project.open('lanes');
  const lane = page.getByRole('list', { name: 'Tasks of developer' });
  await expect(getCard(page, 't0')).toBeVisible();
  await expect(async () => {
    await lane.evaluate((list) => list.parentElement!.scrollTo(0, list.clientHeight));
    await expect(getCard(page, 't999')).toBeInViewport({ timeout: 500 });
  }).toPass();
  expect(await lane.getByRole('listitem').count()).toBeLessThan(30);
});
