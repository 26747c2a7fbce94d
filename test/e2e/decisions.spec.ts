import { basename } from 'node:path';
import type { Page } from '@playwright/test';
import { TOKEN } from '#test/support/fake-secrets.ts';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { writeFiles } from '#test/support/repository.ts';
import { makeScriptedAgent } from '#test/support/scripted-agent.ts';
import { expect, expectAccessible, test } from './support/fixture.ts';
import { getSidebar, waitUntilDecidable } from './support/screen.ts';

const getRows = (page: Page) => page.getByRole('list', { name: 'Needs you' }).getByRole('button');
const getDetail = (page: Page) => page.getByRole('region', { name: 'Selected item' });
const getButton = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

/** Presses R and clicks Retry as soon as the inbox selects an item with `text`. It runs in the page, so load cannot delay it. */
async function repeatInputOnNextItem(page: Page, text: string) {
  await page.evaluate((expected) => {
    const observer = new MutationObserver(() => {
      const detail = document.querySelector('[aria-label="Selected item"]');
      if (!detail?.textContent.includes(expected)) return;
      observer.disconnect();
      document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'r', code: 'KeyR', bubbles: true }));
      [...detail.querySelectorAll('button')].find((button) => button.textContent.startsWith('Retry'))?.click();
    });
    observer.observe(document.body, { childList: true, subtree: true, characterData: true });
  }, text);
}

test('repeated input does not decide the next item, and a drop is undone', async ({ page, jefe }) => {
  const turns = [{ say: 'ROLE_EXECUTION_FAILED: no database' }, { waitFor: 'never' }];
  const project = await jefe.project({ agents: { agent: makeScriptedAgent({ one: turns, two: turns }) } });
  const { repo } = project;
  await project.run(makePlan([makePlanTask('one'), makePlanTask('two')], { onFailure: 'continue' }));
  const add = () => jefe.api.plans.add({ repo, scope: 'Fix the login redirect loop' });
  const [, dropped, other] = [await add(), await add(), await add()];
  const getStatus = async (id: string) => (await project.task(id)).status;
  await jefe.open('inbox');
  const [rows, detail] = [getRows(page), getDetail(page)];

  await expect(rows).toHaveCount(4);
  const [first, second] = (await detail.innerText()).includes('Write one') ? ['one', 'two'] : ['two', 'one'];
  await repeatInputOnNextItem(page, `Write ${second}`);
  await getButton(page, 'Retry').click();
  await expect(detail).toContainText(`Write ${second}`);
  await waitUntilDecidable(page);
  expect([await getStatus(first!), await getStatus(second!)]).toEqual([
    expect.not.stringMatching('blocked'),
    'blocked',
  ]);
  await page.keyboard.press('r');

  // The second click of a slow double-click, after the next item has become decidable.
  await getButton(page, 'Drop this one').click();
  await expect(detail).toContainText(`${other.id} ·`);
  await expect(rows).toHaveCount(1);
  await getButton(page, 'Drop this one').hover();
  await waitUntilDecidable(page);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  expect([await getStatus(dropped.key), await getStatus(other.key)]).toEqual(['cancelled', 'blocked']);
  await getButton(page, 'Undo').click();
  await expect(rows).toContainText(['Likely duplicate', 'Likely duplicate']);

  await jefe.api.plans.cancel({ repo, planId: dropped.planId });
  await project.open('task', { taskKey: dropped.key });
  await page.reload();
  await getButton(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Restore the task' }).click();
  await expect(page.getByRole('group', { name: 'Likely duplicate' })).toBeVisible();
});

test('a handed-back task that fails a gate is widened, waived or rejected, and Reject lists what it blocks', async ({
  page,
  jefe,
}) => {
  const project = await jefe.project({ agents: { agent: makeScriptedAgent() } });
  const tasks = [
    makePlanTask('base', { files: ['base.txt'] }),
    makePlanTask('middle', { dependsOn: ['base'] }),
    makePlanTask('top', { dependsOn: ['middle'] }),
    makePlanTask('unrelated'),
  ];
  await project.run(makePlan(tasks, { review: false }));
  const input = { repo: project.repo, key: 'plan/base' };
  writeFiles((await jefe.api.tasks.takeOver(input)).workspace!, { 'sample.js': `const token = '${TOKEN}';\n` });
  await project.open('task', { taskKey: input.key });
  await getButton(page, 'Hand back').click();

  const buttons = page.getByRole('region', { name: 'Manual takeover' }).getByRole('button');
  await expect(buttons).toContainText(['Hand back', 'Widen the scope', 'Waive a finding', 'Reject']);
  await getButton(page, 'Reject').click();
  const blocked = page.getByRole('list', { name: 'Tasks that will be blocked' }).getByRole('listitem');
  await expect(blocked).toHaveText([/^middle/, /^top/]);
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  await getButton(page, 'Widen the scope').click();
  await getButton(page, 'Widen').click();
  await expect(getButton(page, 'Widen the scope')).toBeHidden();
  await getButton(page, 'Waive a finding').click();
  await page.getByLabel('Why it is not a secret').fill('A made-up sample');
  await getButton(page, 'Waive').click();
  expect((await project.waitForTask('base', 'verified')).attempts).toHaveLength(2);
});

test('a plan that a crash interrupted is listed, and removing its repository warns and loses no question', async ({
  page,
  jefe,
}) => {
  const agent = makeScriptedAgent({ slow: [{ waitFor: 'never' }, { say: 'QUESTION: Which colour?' }] });
  const project = await jefe.project({ agents: { agent } });
  const name = basename(project.repo);
  await project.launch(makePlan([makePlanTask('slow')]));
  await expect.poll(() => agent.isWaitingFor('never')).toBe(true);
  await jefe.stop('SIGKILL');
  await jefe.start();
  await jefe.open('inbox');

  await expect(getRows(page)).toContainText(['Interrupted · plan']);
  const switcher = page.getByRole('button', { name: 'Switch repository' });
  await switcher.click();
  await expect(page.getByRole('menuitem', { name: `${name} interrupted · 1 for you` })).toBeVisible();
  await page.keyboard.press('Escape');
  await getButton(page, 'Resume').click();
  await expect(getRows(page)).toContainText(['Question · slow']);

  await switcher.click();
  await page.getByRole('menuitem', { name: `Remove ${name}` }).click();
  await expect(page.getByRole('dialog')).toContainText('An agent waits for your answer in slow');
  await getButton(page, 'Remove').click();
  await expect(getSidebar(page)).toBeHidden();
  await project.waitForTask('slow', 'blocked');
  await jefe.api.repos.open({ path: project.repo });
  await jefe.open('inbox');
  await page.reload();
  await expect(getDetail(page)).toContainText('Which colour?');
});

test('a bulk approval names each repository and plan, and reports the part that succeeded', async ({ page, jefe }) => {
  const agents = { agent: makeScriptedAgent() };
  const [shop, blog] = [await jefe.project({ agents }), await jefe.project({ agents })];
  await Promise.all([
    shop.run(makePlan([makePlanTask('cart')], { planId: 'checkout' })),
    blog.run(makePlan([makePlanTask('feed')], { planId: 'syndication' })),
  ]);
  const [shopName, blogName] = [basename(shop.repo), basename(blog.repo)];
  await jefe.open('inbox');
  await page.getByRole('button', { name: 'Approve 2 auto-approvable' }).click();
  await expect(page.getByRole('dialog').getByRole('listitem')).toContainText([
    `${blogName} · syndication · feed`,
    `${shopName} · checkout · cart`,
  ]);

  await jefe.api.tasks.reject({ repo: blog.repo, key: 'syndication/feed' });
  await getButton(page, 'Approve').click();
  const report = page.getByRole('listitem').filter({ hasText: 'Approved 1 of 2 tasks' });
  await expect(report).toContainText(`${blogName}: did not approve feed.`);
  await expect(report).toContainText(`${shopName}: approved cart.`);
  await shop.waitForTask('cart', 'merged');
});
