import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { generateSourceFiles } from '#test/support/large-change.ts';
import { TOKEN } from '#test/support/fake-secrets.ts';
import { PNG } from '#test/support/media.ts';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { runGit } from '#test/support/repository.ts';
import { makeScriptedAgent } from '#test/support/scripted-agent.ts';
import { expect, expectAccessible, test } from './support/fixture.ts';
import { waitUntilDecidable } from './support/screen.ts';

const createPriceSource = (rate: string) =>
  `export function price(cents) {\n  const rate = ${rate};\n  return cents * rate;\n}\n`;
const NOTES = Array.from({ length: 12 }, (_, line) => `note ${line}\n`).join('');

const getFile = (page: Page, path: string) => page.getByRole('group', { name: path, exact: true });
const getGate = (page: Page, name: string) => page.getByRole('list', { name: 'Gates' }).getByRole('listitem', { name });
const getHeader = (page: Page) => page.locator('main > header');

test('a change is read, sent back with comments, read again since the last review and approved', async ({
  page,
  jefe,
}) => {
  const agent = makeScriptedAgent({
    tax: [
      {
        write: { 'src/price.js': createPriceSource('1.2'), 'notes.md': null, 'docs/notes.md': NOTES, 'logo.png': PNG },
        say: '## Result\n\nThe rate is **now 1.2**.',
      },
      { write: { 'src/price.js': createPriceSource('TAX') } },
    ],
  });
  const files = { 'src/price.js': createPriceSource('1'), 'notes.md': NOTES };
  const project = await jefe.project({ files, agents: { agent }, settings: { test: 'echo "7 tests" passed' } });
  await project.run(makePlan([makePlanTask('tax')]));
  await project.open('task', { taskKey: 'plan/tax' });
  const source = getFile(page, 'src/price.js');

  await test.step('the agent result is shown beside the gate results', async () => {
    await expect(page.getByRole('region', { name: 'Agent result' }).locator('strong')).toHaveText('now 1.2');
    await getGate(page, 'tests')
      .getByRole('button', { name: /tests passed.*\dm?s/ })
      .click();
    await expect(getGate(page, 'tests').locator('div code')).toHaveText('echo "7 tests" passed');
    await expect(page.getByRole('group', { name: 'Output' })).toHaveText('7 tests passed');
    await expect(page.getByRole('button', { name: /Not checked: .*build/ })).toBeVisible();
  });

  await test.step('the diff shows a rename, an image and highlighted code', async () => {
    await expect(getFile(page, 'docs/notes.md').getByRole('heading')).toHaveText('notes.md → docs/notes.md');
    await expect(getFile(page, 'logo.png')).toContainText('After · 1 × 1');
    await page.getByRole('navigation', { name: 'Changed files' }).getByRole('button', { name: 'price.js' }).click();
    await expect(source.locator('.hljs-keyword').first()).toHaveText('export');
    await expect(source.getByRole('row').filter({ hasText: 'const rate' })).toHaveCount(2);
    await page.keyboard.press('s');
    await expect(source.getByRole('row').filter({ hasText: 'const rate' })).toHaveCount(1);
    const download = page.waitForEvent('download');
    await page.getByRole('button', { name: 'Download the patch' }).click();
    expect(readFileSync(await (await download).path(), 'utf8')).toContain('-  const rate = 1;\n+  const rate = 1.2;\n');
  });

  await test.step('viewed marks and comments survive a reload, and the comments reach the agent', async () => {
    await getFile(page, 'logo.png').getByLabel('Viewed').check();
    await source.getByTitle('Comment on line 2').click();
    await page.keyboard.type('Name this constant.');
    await page.keyboard.press('ControlOrMeta+Enter');
    await source.getByLabel('Viewed').check();
    await page.reload();
    await expect(page.getByText('2 of 3 viewed')).toBeVisible();
    await source.getByRole('button', { name: 'Expand' }).click();
    await expect(source.locator('tr:has-text("rate = 1.2") + tr')).toContainText('Name this constant.');
    await expectAccessible(page);
    await waitUntilDecidable(page);
    await page.keyboard.press('r');
    await page.getByLabel('On the whole change').fill('Nearly there.');
    await page.keyboard.press('ControlOrMeta+Enter');
    await project.waitForTask('tax', ({ status, attempts }) => status === 'verified' && attempts.length === 2);
    expect(agent.getPrompts('tax')[1]).toContain('- Nearly there.\n- src/price.js:2: Name this constant.');
  });

  await test.step('the second review can leave out what was seen', async () => {
    await page.getByRole('button', { name: 'Review the change' }).click();
    await expect(page.getByText('1 of 3 viewed')).toBeVisible();
    await page.keyboard.press('d');
    await expect(page.getByRole('heading', { name: '1 file changed' })).toBeVisible();
    await expect(source.getByRole('row').filter({ hasText: 'const rate' })).toHaveText(/1\.2.*TAX/s);
  });

  await waitUntilDecidable(page);
  await page.keyboard.press('a');
  await expect(getHeader(page)).toContainText('Merged');
  expect(runGit(project.repo, 'show', 'main:src/price.js')).toContain('TAX');
});

test('the review loop works by keyboard, and never approves a change that was not on screen', async ({
  page,
  jefe,
}) => {
  const agent = makeScriptedAgent({
    first: [
      { write: { 'a.txt': 'one\ntwo\n', 'b.txt': 'three\n' } },
      { write: { 'a.txt': 'one\n2\n' } },
      { write: { 'a.txt': 'swapped\n' } },
    ],
    flagged: { write: { '.github/workflows/ci.yml': 'on: push\n' } },
  });
  const project = await jefe.project({ agents: { agent } });
  await project.run(makePlan([makePlanTask('first'), makePlanTask('flagged'), makePlanTask('unwanted')]));
  await project.open('task', { taskKey: 'plan/first' });
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const waitForAttempt = (number: number) =>
    project.waitForTask('first', ({ status, attempts }) => status === 'verified' && attempts.length === number);

  await expect(getFile(page, 'a.txt')).toContainText('two');
  await waitUntilDecidable(page);
  await press('n', 'v');
  await expect(getFile(page, 'b.txt').getByLabel('Viewed')).toBeChecked();
  await press('p', 'c', 'ArrowDown', 'Enter');
  await expect(page.getByLabel('Comment on line 2', { exact: true })).toBeFocused();
  await page.keyboard.type('Use a digit.');
  await press('ControlOrMeta+Enter', 'r');
  await expect(page.getByRole('dialog')).toContainText('a.txt:2');
  await press('ControlOrMeta+Enter');
  await waitForAttempt(2);
  await expect(page.getByRole('tab', { name: 'Transcript' })).toHaveAttribute('aria-selected', 'true');
  await expect(getHeader(page)).toContainText('Review the change');
  await press('1');
  await expect(page.getByRole('button', { name: 'Approve' })).toBeEnabled();

  await jefe.api.tasks.revise({ repo: project.repo, key: 'plan/first', comments: [{ text: 'From a terminal.' }] });
  await waitForAttempt(3);
  await expect(page.getByText('The task has a later one.')).toBeVisible();
  await expect(getHeader(page)).toContainText('Verified');
  await expect(getFile(page, 'a.txt')).toContainText('one');
  await expect(page.getByRole('button', { name: 'Approve' })).toHaveCount(0);
  await press('a', 'j');

  await expect(getFile(page, '.github/workflows/ci.yml')).toContainText('tamper');
  await waitUntilDecidable(page);
  await press('a');
  await expect(page.getByRole('dialog')).toContainText(/explicit approval.*tamper/);
  await press('ControlOrMeta+Enter');
  await expect(getHeader(page)).toContainText('Merged');
  await press('j');

  await expect(getFile(page, 'unwanted.txt')).toBeVisible();
  await waitUntilDecidable(page);
  await press('x');
  await page.keyboard.type('Not needed');
  await press('ControlOrMeta+Enter');
  expect((await project.waitForTask('unwanted', 'rejected')).reason).toContain('Not needed');
  // The rejection runs its gates again if the two shared a test run.
  expect((await project.waitForTask('first', 'verified')).approval).toBeNull();
});

test('failed gates show their failing tests, and findings on their lines', async ({ page, jefe }) => {
  const report = '<testsuite name="sums"><testcase name="adds cents"><failure/></testcase></testsuite>';
  const agent = makeScriptedAgent({
    broken: { write: { broken: report } },
    leaky: { write: { 'config.js': `${NOTES.repeat(20)}const token = '${TOKEN}';\n` } },
  });
  const files = {
    '.gitignore': 'junit.xml\n',
    'check.sh': 'if [ -e broken ]; then cp broken junit.xml; echo "expected 3, got 2"; exit 1; fi\n',
  };
  const project = await jefe.project({
    files,
    agents: { agent },
    settings: { test: 'sh check.sh', junit: 'junit.xml' },
  });
  await project.run(makePlan([makePlanTask('broken'), makePlanTask('leaky')], { onFailure: 'continue' }));

  await project.open('task', { taskKey: 'plan/broken' });
  await expect(page.getByRole('list', { name: 'Failing tests' })).toHaveText('sums > adds cents');
  await expect(page.getByRole('group', { name: 'Output' })).toContainText('expected 3, got 2');

  await project.open('task', { taskKey: 'plan/leaky' });
  await getGate(page, 'secrets').getByRole('button', { name: 'config.js:241' }).click();
  await expect(page.locator('tr:has-text("const token") + tr')).toBeInViewport();
  await expect(page.locator('tr:has-text("const token") + tr')).toContainText('secrets');
  expect(await page.content()).not.toContain(TOKEN);
});

test('markup in ids, file names, code, output and reports stays text, and loads nothing', async ({ page, jefe }) => {
  const markup = '<img src=x onerror="document.title=1">';
  const elsewhere = `${new URL(jefe.url).origin}/elsewhere`;
  const say = `${markup}\n\n<script>document.title=1</script>\n\n![chart](${elsewhere}.png) [run](javascript:document.title=1) [site](${elsewhere})`;
  const write = {
    [`${markup}.js`]: `// ${markup}\nlet a = '</td>\u202e';\n`,
    'drawing.svg': `<svg onload="document.title=1"/>\n`,
  };
  const agent = makeScriptedAgent({ other: { write, say } });
  const project = await jefe.project({ agents: { agent }, settings: { test: `echo '${markup}'` } });
  const id = `../${markup}`;
  const tasks = await project.run(makePlan([makePlanTask(id, { scope: `=1+1 ${markup}` })], { planId: '-a/b%2F' }));
  const requested: string[] = [];
  page.on('request', (request) => requested.push(request.url()));
  await project.open('task', { taskKey: tasks[id]!.key });
  const live = page.locator('main').locator('img, script, iframe, svg:not(.lucide), a[href^="javascript"]');

  await expect(page.getByRole('heading', { level: 1 })).toHaveText(`=1+1 ${markup}`);
  const claim = page.getByRole('region', { name: 'Agent result' });
  await expect(claim.getByRole('link')).toHaveText(['[image: chart]', 'site']);
  await expect(claim).toContainText('<script>');
  await expect(getFile(page, `${markup}.js`).locator('.hljs-comment')).toHaveText(`// ${markup}`);
  await expect(getFile(page, `${markup}.js`)).toContainText("'</td>‹U+202E›'");
  await getGate(page, 'tests').getByRole('button').click();
  await expect(page.getByRole('group', { name: 'Output' })).toHaveText(markup);
  await expect(live).toHaveCount(0);
  for (const tab of ['Transcript', 'Prompt', 'Details']) {
    await page.getByRole('tab', { name: tab }).click();
    await expect(page.getByRole('tabpanel')).toContainText(markup);
    await expect(live).toHaveCount(0);
  }
  await project.approve(tasks[id]!.key);
  await page.getByRole('link', { name: 'Merge queue' }).click();
  await expect(page.getByRole('listitem', { name: id })).toContainText(markup);
  await expect(live).toHaveCount(0);
  expect(requested.filter((url) => /elsewhere|\/x$/.test(url))).toEqual([]);
});

test('a 200,000-line diff, a 1 MB line and a binary file are drawn only where they are in view', async ({
  page,
  jefe,
}) => {
  const write = {
    ...generateSourceFiles('paid', 200_000, 1),
    'z-data.bin': Buffer.alloc(3_000_000),
    'z-line.js': `${'let a = 1; '.repeat(100_000)}\n`,
  };
  const project = await jefe.project({
    files: generateSourceFiles('open', 200_000, 1),
    agents: { agent: makeScriptedAgent({ large: { write } }) },
  });
  await project.run(makePlan([makePlanTask('large')]));
  await project.open('task', { taskKey: 'plan/large' });
  const changes = page.getByRole('region', { name: 'Changes' });
  const getHtmlLength = () => changes.evaluate((element) => element.innerHTML.length);

  await expect(changes).toContainText('total0(');
  await changes.getByText('total0(').hover();
  await page.mouse.wheel(0, 2_000_000);
  await expect(changes).toContainText(/total8\d{3}\(/);
  expect(await getHtmlLength()).toBeLessThan(300_000);
  await page.keyboard.press('s');
  await expect(changes.locator('colgroup').first()).toBeAttached();
  await expect(changes).toContainText(/total8\d{3}\(/);
  await page.keyboard.press('n');
  await expect(getFile(page, 'z-data.bin')).toContainText('Binary file, 3 MB.');
  await expect(getFile(page, 'z-line.js')).toContainText('[line truncated]');
  await expect(getFile(page, 'z-data.bin')).toBeInViewport();
  expect(await getHtmlLength()).toBeLessThan(300_000);
});

test('discarding an edit restores the comment, which is sent with its line from either range', async ({
  page,
  jefe,
}) => {
  const agent = makeScriptedAgent({
    task: [
      { write: { 'a.txt': 'one\n', 'b.txt': 'two\n' } },
      { write: { 'b.txt': '2\n' } },
      { run: 'echo "HTTP 429, retry after 259200s" >&2', exit: 1 },
    ],
  });
  const project = await jefe.project({ agents: { agent } });
  await project.run(makePlan([makePlanTask('task')]));
  await jefe.api.tasks.revise({ repo: project.repo, key: 'plan/task', comments: [{ text: 'Use a digit.' }] });
  await project.waitForTask('task', ({ status, attempts }) => status === 'verified' && attempts.length === 2);
  await project.open('task', { taskKey: 'plan/task' });
  const file = getFile(page, 'a.txt');
  const editor = file.getByRole('textbox');
  await file.getByTitle('Comment on line 1').click();
  await editor.fill('Never saved.');
  await file.getByRole('button', { name: 'Discard' }).click();
  await expect(file).not.toContainText('Never saved.');
  await file.getByTitle('Comment on line 1').click();
  await editor.fill('Here too.');
  await file.getByRole('button', { name: 'Add comment' }).click();
  await file.getByRole('button', { name: 'Edit comment' }).click();
  await editor.fill('Discarded.');
  await file.getByRole('button', { name: 'Discard' }).click();
  await expect(file).toContainText('Here too.');

  await page.getByRole('radio', { name: 'Since your last review' }).click();
  await expect(file).toBeHidden();
  await page.getByRole('button', { name: 'Request changes (1)' }).click();
  await page.getByRole('button', { name: 'Send back' }).click();
  const { wait, reason } = await project.waitForTask('task', (task) => task.wait?.code === 'rate_limit');
  expect(agent.getPrompts('task')[2]).toContain('- a.txt:1: Here too.');

  await test.step('a rate-limit pause of days shows its date', async () => {
    const resumeDate = new Date((wait as { until: number }).until);
    expect(reason).toContain(resumeDate.toLocaleDateString());
    await project.open('lanes');
    await expect(page.getByText('resume automatically')).toContainText(
      resumeDate.toLocaleDateString('en-US', { dateStyle: 'medium' }),
    );
  });
});
