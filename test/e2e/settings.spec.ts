import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { writeFiles } from '#test/support/repository.ts';
import { expect, expectAccessible, test } from './support/fixture.ts';

const WRITER = { type: 'command' as const, command: ['sh', '-c', 'echo done > "$JEFE_TASK_ID.txt"; echo Done.'] };

test('commands, limits, merge mode and tools are saved in the chosen file', async ({ page, jefe }) => {
  const files = { 'jefe.json': '{\n  // Kept by the team.\n    "test": "git --version\\ngit status"\n}\n' };
  const { repo, open } = await jefe.project({ files });
  const getField = (name: string) => page.getByRole('textbox', { name, exact: true });
  const save = page.getByRole('button', { name: 'Save', exact: true });
  await open('settings', { section: 'commands' });
  await expect(getField('Test')).toHaveValue('git --version\ngit status');
  await getField('Build').fill('git status');
  await getField('Checks').fill('lint = git diff --check');

  await page.getByRole('tab', { name: 'Limits' }).click();
  await getField('Agents at once').fill('many');
  await expect(getField('Agents at once')).toHaveAccessibleDescription('This must be a number, not "many"');
  await expect(save).toBeDisabled();
  await expectAccessible(page);
  await getField('Agents at once').fill('2');
  await getField('Dollars per plan').fill('7.5');
  await page.getByRole('tab', { name: 'Merging' }).click();
  await page.getByRole('combobox', { name: 'Merge mode' }).selectOption('pull-request');

  // Neither leaving the screen nor an edit made elsewhere meanwhile loses anything.
  await page.getByRole('link', { name: 'Lanes' }).click();
  writeFiles(repo, { 'jefe.json': files['jefe.json'].replace('"test"', '"heartbeat": "5m",\n  "test"') });
  await page.getByRole('link', { name: 'Settings' }).click();
  await expect(save).toBeEnabled();
  await page.keyboard.press('ControlOrMeta+s');
  await expect(save).toBeHidden();

  await page.getByRole('tab', { name: 'Tools' }).click();
  await page.getByRole('radio', { name: 'All my repositories' }).click();
  await getField('Editor').fill('"/opt/My Editor/edit --wait');
  await expect(getField('Editor')).toHaveAccessibleDescription(/quote is not closed/);
  await getField('Editor').fill('"/opt/My Editor/edit" --wait');
  await save.click();
  await expect(save).toBeHidden();

  const view = await jefe.api.settings.read({ repo });
  expect(view.repository).toEqual({
    test: 'git --version\ngit status',
    build: 'git status',
    checks: { lint: 'git diff --check' },
    heartbeat: '5m',
    parallel: 2,
    budgetUsd: 7.5,
    landing: 'pull-request',
  });
  expect(view.user).toEqual({ editor: ['/opt/My Editor/edit', '--wait'] });
  expect(view.trust.trusted).toBe(true);
  expect(readFileSync(join(repo, 'jefe.json'), 'utf8')).toContain('// Kept by the team.');

  // Saving does not trust a command that somebody else put there.
  writeFiles(repo, { 'jefe.json': '{ "test": "git log" }' });
  await page.getByRole('button', { name: 'Reset Editor' }).click();
  await save.click();
  await expect(page.getByRole('link', { name: 'Review the commands' })).toBeVisible();
  expect(await jefe.api.settings.read({ repo })).toMatchObject({ user: {}, trust: { trusted: false } });
});

test('agents and roles are edited, the doctor reports, and disk is freed', async ({ page, jefe }) => {
  const { repo, open, run, approve } = await jefe.project({ agents: { writer: WRITER } });
  const dialog = page.getByRole('dialog');
  const task = { id: 'one', role: 'developer', scope: 'Write one', expectedArtifacts: ['diff'] };
  await run({ schemaVersion: '1.0.0', planId: 'plan', goal: 'Write', tasks: [task] });
  await approve('one');

  await open('settings');
  await expect(page.getByRole('listitem').filter({ hasText: 'writer' })).toContainText('Installed');
  await page.getByRole('button', { name: 'Add an agent' }).click();
  await dialog.getByLabel('Name').fill('spare');
  await dialog.getByLabel('Type').selectOption('command');
  await expect(dialog.getByRole('button', { name: 'Save' })).toBeDisabled();
  await dialog.getByLabel('Command').fill('no-such-agent --quiet');
  await dialog.getByLabel('Environment').fill('SPARE_API_KEY = correct-horse-battery');
  await expectAccessible(page);
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(page.getByRole('listitem').filter({ hasText: 'spare' })).toContainText('Not found');

  await page.getByRole('button', { name: 'Edit spare' }).click();
  await expect(dialog.getByLabel('Environment')).not.toHaveValue(/horse/);
  await dialog.getByLabel('Model').fill('large');
  await page.keyboard.press('Enter');
  await expect(dialog).toBeHidden();
  expect(JSON.parse(readFileSync(join(jefe.home, 'settings.json'), 'utf8')).agents).toEqual({
    spare: {
      type: 'command',
      command: ['no-such-agent', '--quiet'],
      model: 'large',
      env: { SPARE_API_KEY: 'correct-horse-battery' },
    },
  });

  await page.keyboard.press('2');
  await page.getByLabel('Fallback agent of oracle').selectOption('spare');
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect
    .poll(async () => (await jefe.api.settings.read({ repo })).repository.roles)
    .toEqual({ oracle: { fallbackAgent: 'spare' } });

  const roleFile = join(repo, '.jefe/roles/developer.md');
  await page.getByRole('button', { name: 'Edit developer' }).click();
  await dialog.getByLabel('Markdown').fill('---\nreadonly: true\n---\nYou write Elm.\n');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(dialog.getByRole('alert')).toContainText('"readOnly"');
  await dialog.getByLabel('Markdown').fill('You write Elm.\n');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(page.getByText('This repository’s', { exact: true })).toBeVisible();
  expect(readFileSync(roleFile, 'utf8')).toBe('You write Elm.\n');
  expect((await jefe.api.settings.read({ repo })).trust.trusted).toBe(true);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Edit developer' }).click();
  await dialog.getByRole('button', { name: 'Delete this file' }).click();
  await dialog.getByRole('button', { name: 'Yes, delete the file' }).click();
  await expect(dialog).toBeHidden();
  expect(existsSync(roleFile)).toBe(false);

  await page.getByRole('tab', { name: 'Doctor' }).click();
  await expect(page.getByRole('listitem').filter({ hasText: 'writer is the default' })).toContainText('OK');

  await page.keyboard.press('8');
  await expect(page.getByRole('listitem').filter({ hasText: 'Workspaces' })).toContainText(/[1-9] checkout/);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Free disk space' }).click();
  await expect(page.getByText(/^Freed \d/)).toBeVisible();
  await expect(page.getByRole('listitem').filter({ hasText: 'Workspaces' })).toContainText('0 checkouts');
});

test('sandbox settings are saved field by field', async ({ page, jefe }) => {
  const { repo, open } = await jefe.project({ settings: { sandbox: { env: ['TEST_TOKEN'] } } });
  const ports = page.getByRole('textbox', { name: 'Host ports' });
  const save = page.getByRole('button', { name: 'Save', exact: true });
  await open('settings', { section: 'sandbox' });
  await ports.fill('5432, redis');
  await expect(ports).toHaveAccessibleDescription(/must be a/);
  await expect(save).toBeDisabled();
  await ports.fill('5432, 6379');
  await page.getByRole('combobox', { name: 'Required' }).selectOption('true');
  await expectAccessible(page);
  await save.click();
  await expect(save).toBeHidden();
  const readSandbox = async () => (await jefe.api.settings.read({ repo })).repository.sandbox;
  expect(await readSandbox()).toEqual({ env: ['TEST_TOKEN'], ports: [5432, 6379], required: true });

  for (const label of ['Host ports', 'Required', 'Variables']) {
    await page.getByRole('button', { name: `Reset ${label}` }).click();
  }
  await save.click();
  await expect.poll(readSandbox).toBeUndefined();
});

test('the doctor runs the commands, and a run can be stopped', async ({ page, jefe }) => {
  const { repo, open } = await jefe.project({ settings: { test: 'sleep 600' } });
  const trial = page.getByRole('region', { name: 'Command check' });
  await open('settings', { section: 'doctor' });
  await trial.getByRole('button', { name: 'Run the commands' }).click();
  await expect(trial).toContainText('Running tests');
  await trial.getByRole('button', { name: 'Stop' }).click();
  await expect(trial).toContainText('Not run yet');

  // With one gate slot, this run starts only if the first one has ended.
  writeFiles(repo, { 'jefe.json': '{ "test": "git --version" }' });
  await jefe.api.settings.trust({ repo });
  await open('settings', { section: 'doctor' });
  await trial.getByRole('button', { name: 'Run the commands' }).click();
  await expect(trial).toContainText('Every command passed on main');
});

test('an agent and a role saved for all repositories apply to another, which stays trusted', async ({ page, jefe }) => {
  const writer = { ...WRITER, env: { WRITER_API_KEY: 'correct-horse-battery' } };
  const other = await jefe.project();
  const { repo, open } = await jefe.project({ agents: { writer, spare: WRITER } });
  const dialog = page.getByRole('dialog');
  await open('settings');
  await page.getByRole('button', { name: 'Edit writer' }).click();
  await dialog.getByRole('radio', { name: 'All my repositories' }).click();
  await expect(dialog.getByLabel('Command')).toHaveValue(/^sh -c/);
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog).toBeHidden();
  expect(JSON.parse(readFileSync(join(jefe.home, 'settings.json'), 'utf8')).agents).toEqual({ writer });
  const view = await jefe.api.settings.read({ repo });
  expect(view.repository.agents).toEqual({ spare: WRITER });
  expect(view).toMatchObject({ effective: { defaultAgent: 'writer' }, trust: { trusted: true } });

  await page.getByRole('tab', { name: 'Roles' }).click();
  await page.getByRole('radio', { name: 'All my repositories' }).click();
  await page.getByRole('button', { name: 'Edit developer' }).click();
  await dialog.getByLabel('Markdown').fill('You write Elm.\n');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('listitem').filter({ hasText: 'All my repositories' })).toContainText('developer');
  expect(existsSync(join(repo, '.jefe'))).toBe(false);
  expect((await jefe.api.roles.list({ repo: other.repo }))[0]).toMatchObject({ text: 'You write Elm.' });
  expect((await other.run(makePlan([makePlanTask('one')]))).one).toMatchObject({ status: 'verified' });

  writeFiles(other.repo, { '.jefe/roles/oracle.md': 'Written by somebody else.' });
  await other.open('setup');
  await expect(page.getByRole('button', { name: 'Trust this repository' })).toBeVisible();
  await expect(page.getByText('.jefe/roles/oracle.md')).toBeVisible();
});
