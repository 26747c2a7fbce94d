import { basename } from 'node:path';
import type { Page } from '@playwright/test';
import { startMockModel } from '#test/support/mock-model.ts';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { makeRealAgent } from '#test/support/real-agents.ts';
import { runGit } from '#test/support/repository.ts';
import { makeScriptedAgent } from '#test/support/scripted-agent.ts';
import { expect, expectAccessible, test } from './support/fixture.ts';
import { getCard, getSidebar, waitUntilDecidable } from './support/screen.ts';

const getRows = (page: Page) => page.getByRole('list', { name: 'Needs you' }).getByRole('button');
const getDetail = (page: Page) => page.getByRole('region', { name: 'Selected item' });

test('one inbox lists the questions, blocks, duplicates and reviews of every repository', async ({ page, jefe }) => {
  const agent = makeScriptedAgent({
    asks: [{ say: 'QUESTION: Which colour?' }, { write: { 'colour.txt': 'teal' } }],
    fails: [{ say: 'ROLE_EXECUTION_FAILED: no database' }, { write: { 'repaired.txt': 'x' } }],
    planner: [{ say: 'QUESTION: For which countries?' }, { waitFor: 'ever' }],
    flagged: { write: { '.github/workflows/ci.yml': 'on: push\n' } },
  });
  const [shop, blog] = [await jefe.project({ agents: { agent } }), await jefe.project({ agents: { agent } })];
  const scope = 'Fix the redirect loop after a customer logs in with an expired session';
  await shop.run(
    makePlan([makePlanTask('asks'), makePlanTask('fails'), makePlanTask('flagged')], {
      onFailure: 'continue',
      review: false,
    }),
  );
  await blog.run(makePlan([makePlanTask('redirect', { scope })]));
  const repeat = await jefe.api.plans.add({ repo: blog.repo, scope, start: true });
  const goal = 'Design a tax engine for the shop, then add its API, its tests and a page in the manual';
  const draft = await jefe.api.drafts.fromGoal({ repo: blog.repo, goal });

  await jefe.open('inbox');
  await jefe.api.drafts.waitUntilIdle({ repo: blog.repo, id: draft.id });
  const [rows, detail] = [getRows(page), getDetail(page)];
  const [shopName, blogName] = [basename(shop.repo), basename(blog.repo)];
  await expect(rows).toContainText([
    `Question · ${blogName} · planner`,
    `Question · ${shopName}`,
    `Blocked · ${shopName}`,
    `Likely duplicate · ${blogName}`,
    `Review · ${blogName}`,
    `Explicit approval · ${shopName}`,
  ]);
  await expect(page).toHaveTitle('(6) Jefe');
  await expectAccessible(page);

  await rows.first().click();
  await expect(detail).toContainText('For which countries?');
  await detail.getByLabel('Your answer').fill('Only Spain');
  await page.keyboard.press('ControlOrMeta+Enter');

  await expect(detail).toContainText('Which colour?');
  await detail.getByLabel('Your answer').fill('Teal, please');
  await page.keyboard.press('ControlOrMeta+Enter');

  await expect(detail).toContainText('no database');
  await expect(detail.getByRole('button')).toContainText(['Retry', 'Switch agent or model', 'Fall back']);
  await waitUntilDecidable(page);
  await page.keyboard.press('r');

  await expect(detail.getByRole('figure')).toContainText([scope, scope]);
  await detail.getByRole('button', { name: 'Drop this one' }).click();
  await expect(rows).toContainText(['Review ·', 'Review ·', 'Review ·', 'Explicit approval']);
  expect((await blog.task(repeat.key)).attempts).toEqual([]);
  await expect.poll(() => agent.getPrompts('planner')[1]).toContain('Only Spain');
  expect(agent.getPrompts('asks')[1]).toContain('Teal, please');

  await page.keyboard.press('Shift+A');
  await expect(page.getByRole('dialog')).toContainText('1 flagged or unchecked task');
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(rows).toHaveCount(1);
  await expect(detail).toContainText('tamper flagged');
  await Promise.all([
    shop.waitForTask('asks', 'merged'),
    shop.waitForTask('fails', 'merged'),
    blog.waitForTask('redirect', 'merged'),
  ]);
  expect(runGit(shop.repo, 'ls-tree', '--name-only', 'main')).toBe('README.md\ncolour.txt\njefe.json\nrepaired.txt');
});

test('a real agent’s request notifies a user who looks elsewhere, and the answer reaches it', async ({
  page,
  jefe,
}) => {
  const model = await startMockModel();
  try {
    model.on('Write stamp', [{ run: `node -e "require('fs').writeFileSync('stamp.txt', 'made')"` }, { say: 'Done.' }]);
    const project = await jefe.project({ agents: { claude: makeRealAgent('claude', model.url) } });
    // A browser with no screen shows no notification and never loses the focus, so both are stood in for.
    await page.addInitScript(() => {
      document.hasFocus = () => false;
      class Recorded extends EventTarget {
        static permission = 'granted';
        constructor(title: string, { body }: NotificationOptions) {
          super();
          Object.assign(window, { notified: Object.assign(this, { text: `${title}: ${body}` }) });
        }
      }
      Object.assign(window, { Notification: Recorded });
    });
    await jefe.open('inbox');
    await expect(page.getByRole('heading', { name: 'Nothing needs you' })).toBeVisible();
    await project.launch(makePlan([makePlanTask('stamp')]));

    await expect(getDetail(page)).toContainText(/claude asks for permission.*stamp\.txt/);
    await expect(getSidebar(page).getByRole('link', { name: 'Needs you' })).toContainText('1');
    expect(await page.evaluate('notified.text')).toBe('Jefe: Permission: Write stamp');
    await getDetail(page).getByRole('button', { name: 'Allow' }).click();
    await expect(getDetail(page)).toContainText(/1 changed file.*stamp\.txt/);

    expect(await page.evaluate('notified.text')).toBe('Jefe: Review: Write stamp');
    await page.evaluate(`notified.dispatchEvent(new Event('click'))`);
    await page.getByRole('link', { name: 'Back to the plan' }).click();
    await expect(getCard(page, 'stamp')).toContainText(/claude.*\$0\.\d+/);
  } finally {
    await model.stop();
  }
});

test('what happened while the window was closed or left alone is listed until it is read', async ({ page, jefe }) => {
  const agent = makeScriptedAgent({ broken: { say: 'ROLE_EXECUTION_FAILED: no database' } });
  const project = await jefe.project({ agents: { agent } });
  await page.clock.install();
  await project.open('lanes');
  await project.run(makePlan([makePlanTask('watched')], { planId: 'earlier' }));
  await expect(getCard(page, 'watched')).toContainText('Verified');
  await page.goto('about:blank');
  await project.run(makePlan([makePlanTask('merged'), makePlanTask('broken')], { review: false }), {
    approve: true,
    keepGoing: true,
  });

  await jefe.open('inbox');
  await page.getByRole('tab', { name: 'While you were away' }).click();
  const missed = page.getByRole('list', { name: 'While you were away' });
  await expect(page.getByText('1 task blocked · 1 task merged')).toBeVisible();
  await expect(missed).not.toContainText('watched');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Mark as read' }).click();
  await expect(page.getByRole('heading', { name: 'You have missed nothing' })).toBeVisible();

  await page.clock.fastForward('10:00');
  await project.approve('watched');
  await expect(page).toHaveTitle('(1) Jefe');
  await expect(getSidebar(page).getByRole('img', { name: 'Finished' })).toBeVisible();
  await page.mouse.move(600, 400);
  await missed.getByRole('link', { name: 'Merged watched' }).click();
  await expect(page.getByRole('heading', { name: 'Write watched' })).toBeVisible();
});
