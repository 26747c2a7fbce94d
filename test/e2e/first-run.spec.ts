import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { runGit, makeRepository, makeTempDirectory, writeFiles } from '#test/support/repository.ts';
import { makeScriptedAgent } from '#test/support/scripted-agent.ts';
import { expect, expectAccessible, test } from './support/fixture.ts';
import { getCard, getSidebar, getTitle } from './support/screen.ts';

test('a new user opens a repository, corrects and trusts it, and merges a plan', async ({ page, jefe }) => {
  const ran = join(makeTempDirectory(), 'ran');
  const agents = { scripted: makeScriptedAgent(), absent: { type: 'claude', command: ['no-such-agent-program'] } };
  const repo = makeRepository({
    Makefile: 'test:\n\tfalse\n',
    'jefe.json': JSON.stringify({ setup: `touch ${ran}`, sandbox: { allowWrite: [dirname(ran)] }, agents }),
  });
  await jefe.open();
  await expect(getTitle(page)).toHaveText('Welcome to Jefe');
  expect(page.url()).not.toContain('token');
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Open a repository' }).click();
  const chooser = page.getByRole('dialog', { name: 'Open a repository' });
  await chooser.getByLabel('Directory', { exact: true }).fill(dirname(repo));
  await page.keyboard.press('Enter');
  await expect(chooser.getByLabel('Directory', { exact: true })).toHaveAttribute('aria-invalid', 'true');
  await expectAccessible(page);
  await chooser.getByLabel('Directory', { exact: true }).fill(repo.slice(0, -1));
  await chooser.getByRole('button', { name: `${basename(repo)} repository` }).click();
  await chooser.getByRole('button', { name: 'Open', exact: true }).click();

  await expect(getTitle(page)).toHaveText(`Set up ${basename(repo)}`);
  const commands = page.getByRole('region', { name: 'What Jefe will run' });
  const getAgentRow = (name: string) =>
    page.getByRole('region', { name: 'Agents' }).getByRole('listitem').filter({ hasText: name });
  await expect(commands).toContainText('make test');
  await expect(getAgentRow('scripted')).toContainText('Not tried until you trust it');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Correct the commands' }).click();
  await page.getByLabel('Test', { exact: true }).fill('test -f Makefile');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(commands).toContainText('test -f Makefile');
  expect(JSON.parse(readFileSync(join(repo, 'jefe.json'), 'utf8')).test).toBe('test -f Makefile');
  expect(existsSync(ran)).toBe(false);

  await page.getByRole('button', { name: 'Trust this repository' }).click();
  await expect(getAgentRow('scripted')).toContainText('Installed');
  await expect(getAgentRow('absent')).toContainText('Not found');
  await page.getByRole('link', { name: 'Make your first plan' }).click();

  await page.getByRole('radio', { name: 'Plan file' }).click();
  await page.getByRole('textbox').fill(JSON.stringify(makePlan([makePlanTask('greeting')])));
  await page.getByRole('button', { name: 'Open the plan' }).click();
  await page.getByRole('button', { name: 'Launch' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Launch' }).click();
  await expect(getCard(page, 'greeting')).toContainText('Verified');
  expect(runGit(repo, 'rev-list', '--count', 'main')).toBe('1');

  await getCard(page, 'greeting').click();
  await page.getByRole('button', { name: 'Approve', exact: true }).click();
  await expect(page.locator('header').first()).toContainText('Merged');
  expect(runGit(repo, 'rev-list', '--count', 'main')).toBe('2');
  expect(runGit(repo, 'show', 'main:greeting.txt')).toBe('greeting');
  expect(existsSync(ran)).toBe(true);
});

test('plans keep running in the repository that is not shown', async ({ page, jefe }) => {
  const agent = makeScriptedAgent({ slow: { write: { 'slow.txt': 'x' }, waitFor: 'later' } });
  const first = await jefe.project({ agents: { agent } });
  const second = await jefe.project({ agents: { agent } });
  const [firstName, secondName] = [basename(first.repo), basename(second.repo)];
  await first.launch(makePlan([makePlanTask('slow')]));
  await first.open('lanes');
  await expect(getCard(page, 'slow')).toContainText('In progress');

  const switcher = page.getByRole('button', { name: 'Switch repository' });
  await switcher.click();
  await expect(page.getByRole('menuitem', { name: `${firstName} running` })).toBeVisible();
  await page.getByRole('menuitem', { name: secondName }).click();
  await expect(page.getByRole('heading', { name: 'No plan yet' })).toBeVisible();
  agent.release('later');
  await expect(getSidebar(page).getByRole('link', { name: 'Needs you' })).toContainText('1');

  // A pull has changed a command.
  writeFiles(second.repo, { 'jefe.json': '{ "test": "true" }' });
  await page.reload();
  await page.getByRole('link', { name: 'Review the commands' }).click();
  await expect(page.getByRole('button', { name: 'Trust this repository' })).toBeVisible();

  await switcher.click();
  await expect(page.getByRole('menuitem', { name: `${firstName} 1 for you` })).toBeVisible();
  await page.getByRole('menuitem', { name: 'from this list' }).click();
  await expect(getCard(page, 'slow')).toContainText('Verified');
  expect((await jefe.api.repos.list()).map(({ repo }) => repo)).toEqual([first.repo]);
});

test('the setup screen reports the sandbox, and runs the commands once they are trusted', async ({ page, jefe }) => {
  const settings = { setup: 'true', build: 'echo built', test: 'cat .env', sandbox: { enabled: false } };
  const files = { '.gitignore': '.env\n', 'web/jefe.json': '{}' };
  const { repo, open } = await jefe.project({ files, settings, trusted: false });
  writeFiles(repo, { '.env': 'MODE=test\n' });
  await open('setup');
  const commands = page.getByRole('region', { name: 'What Jefe will run' });
  const trial = page.getByRole('region', { name: 'Command check' });
  await expect(page.getByText('web/jefe.json')).toBeVisible();
  await expect(commands.getByRole('term').last()).toHaveText('sandbox.enabled');
  await expect(commands.getByRole('listitem')).toContainText('Warning');
  await expect(trial.getByRole('button', { name: 'Run the commands' })).toBeDisabled();

  await page.getByRole('button', { name: 'Trust this repository' }).click();
  await trial.getByRole('button', { name: 'Run the commands' }).click();
  await expect(trial.getByRole('listitem', { name: 'build' })).toContainText('passed');
  const tests = trial.getByRole('listitem', { name: 'tests' });
  await expect(tests.getByRole('group', { name: 'Output' })).toContainText('.env');
  await expect(tests).toContainText('No sandbox');
  await expect(tests).toContainText('.worktreeinclude');
  await expectAccessible(page);
});
