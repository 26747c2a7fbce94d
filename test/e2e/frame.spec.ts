import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { writeFiles } from '#test/support/repository.ts';
import { makeScriptedAgent } from '#test/support/scripted-agent.ts';
import { expect, expectAccessible, test } from './support/fixture.ts';
import { getCard, runCommand, getSidebar, getTitle } from './support/screen.ts';

test('the palette and the keys reach every screen, and the theme is remembered', async ({ page, jefe }) => {
  const project = await jefe.project({ agents: { agent: makeScriptedAgent() } });
  await project.run(makePlan([makePlanTask('coupon', { scope: 'Accept a coupon at checkout' })]));
  await jefe.open();
  await expect(getCard(page, 'coupon')).toBeVisible();
  for (const [key, name] of Object.entries({
    i: 'Needs you',
    q: 'Merge queue',
    t: 'Trace',
    s: 'Settings',
    l: 'Improve',
  })) {
    await page.keyboard.type(`g${key}`);
    await expect(getTitle(page)).toContainText(name);
  }
  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keys' })).toContainText('Pause the plan');
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  await page.keyboard.press('c');
  await expect(page.getByRole('textbox')).toBeFocused();
  await page.keyboard.type('gi?c');
  await expect(page.getByRole('textbox')).toHaveValue('gi?c');

  await page.keyboard.press('ControlOrMeta+k');
  await expect(page.getByRole('option', { name: 'Go to Trace' })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.type('check coup');
  await expect(page.getByRole('option')).toHaveText([/Accept a coupon at checkout/]);
  await page.keyboard.press('Enter');
  await expect(getTitle(page)).toHaveText('Accept a coupon at checkout');

  await runCommand(page, 'Theme: Dark');
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await page.reload();
  await expect(getTitle(page)).toHaveText('Accept a coupon at checkout');
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
});

test('a dialog or a menu gives the focus back as it closes, unless it has moved on', async ({ page, jefe }) => {
  const project = await jefe.project({ agents: { agent: makeScriptedAgent() } });
  await project.run(makePlan([makePlanTask('coupon')]));
  await page.clock.install();
  await project.open('lanes');
  const opener = page.getByRole('button', { name: 'More about this plan' });
  const elsewhere = getSidebar(page).getByRole('link', { name: 'Trace' });
  for (const [key, role] of [
    ['?', 'dialog'],
    ['Enter', 'menu'],
  ] as const) {
    for (const expectedFocus of [opener, elsewhere]) {
      await opener.press(key);
      await expect(page.getByRole(role)).toBeVisible();
      await page.clock.pauseAt(await page.evaluate(() => Date.now() + 10_000));
      await page.keyboard.press('Escape');
      await expect(page.getByRole(role)).toBeHidden();
      if (expectedFocus === elsewhere) await elsewhere.focus();
      await page.clock.runFor(100);
      await expect(expectedFocus).toBeFocused();
      await page.clock.resume();
    }
  }
});

test('a lost connection is shown and restored, also across a crash of Jefe', async ({ page, jefe }) => {
  const agent = makeScriptedAgent({
    quick: { write: { 'quick.txt': 'x' }, waitFor: 'offline' },
    slow: { write: { 'slow.txt': 'x' }, waitFor: 'restart' },
  });
  const project = await jefe.project({ agents: { agent } });
  await project.launch(makePlan([makePlanTask('quick'), makePlanTask('slow')], { review: false }));
  let online = true;
  let closeSocket = async () => {};
  await page.routeWebSocket(/\/api/, async (socket) => {
    if (!online) return socket.close();
    socket.connectToServer();
    closeSocket = () => socket.close();
  });
  await project.open('lanes');
  await expect(getCard(page, 'quick')).toContainText('In progress');

  const banner = page.getByText('No connection to Jefe.');
  online = false;
  await closeSocket();
  await expect(banner).toBeVisible();
  agent.release('offline');
  await project.waitForTask('quick', 'verified');
  online = true;
  await expect(getCard(page, 'quick')).toContainText('Verified');
  await expect(banner).toBeHidden();

  await jefe.stop('SIGKILL');
  await expect(banner).toBeVisible();
  await jefe.start();
  // The new address has a new token. Opening it in any tab reconnects this one too.
  const other = await page.context().newPage();
  await other.goto(jefe.url);
  await expect(getSidebar(other)).toBeVisible();
  await other.close();
  await expect(page.getByText('Jefe stopped while this plan ran.')).toBeVisible();
  agent.release('restart');
  await page.getByRole('button', { name: 'Resume' }).click();
  await expect(getCard(page, 'slow')).toContainText('Verified');
});

test('a wrong address, token or settings file is explained, with a next step', async ({ page, jefe }) => {
  await page.goto(new URL('/?token=wrong', jefe.url).href);
  await expect(page.getByRole('main')).toContainText('open the address that it prints');

  const project = await jefe.project();
  await project.open('inbox');
  await expect(getTitle(page)).toHaveText('Needs you');
  await project.open('lanes', { planId: 'missing' });
  await expect(page.getByRole('heading', { name: 'There is no plan missing here' })).toBeVisible();
  await jefe.open('lanes', { repo: `${project.repo}-gone` });
  await page.getByRole('button', { name: 'Open it' }).click();
  await expect(page.getByText(`${project.repo}-gone`)).toHaveCount(2);

  writeFiles(project.repo, { 'jefe.json': '{ "parallel": "many" }' });
  await project.open('setup');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('jefe.json: parallel');
  await expectAccessible(page);
  writeFiles(project.repo, { 'jefe.json': '{}' });
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(page.getByText('There is no test command.')).toBeVisible();
});

test('markup from plans and agents stays text', async ({ page, jefe }) => {
  const markup = (where: string) => `<img id="planted" src=x onerror="throw 1"><b>${where}</b>`;
  const id = '<b id="planted">a/b#?&%2F</b>';
  const agent = makeScriptedAgent({
    other: {
      write: { '<b id=planted>.txt': 'x' },
      run: `echo '${markup('action')}'`,
      waitFor: 'seen',
      say: markup('claim'),
    },
  });
  const project = await jefe.project({ agents: { agent } });
  await project.launch(makePlan([makePlanTask(id, { scope: markup('scope') })], { planId: id, goal: markup('goal') }));
  const planted = page.locator('#planted');

  await project.open('lanes');
  await expect(getTitle(page)).toHaveText(markup('goal'));
  await expect(getCard(page, id)).toContainText(markup('action'));
  await expect(planted).toHaveCount(0);
  agent.release('seen');
  await expect(getCard(page, id)).toContainText('Verified');
  await page.keyboard.press('r');
  await expect(page.getByRole('dialog')).toContainText(markup('goal'));
  await expect(planted).toHaveCount(0);
  await page.keyboard.press('Escape');

  await getSidebar(page).getByRole('link', { name: 'Needs you' }).click();
  await expect(page.getByRole('region', { name: 'Selected item' })).toContainText(markup('claim'));
  await expect(planted).toHaveCount(0);
  await runCommand(page, 'scope');
  await expect(getTitle(page)).toHaveText(markup('scope'));
  await page.reload();
  await expect(page.getByText('<b id=planted>.txt').first()).toBeVisible();
  await expect(planted).toHaveCount(0);
});
