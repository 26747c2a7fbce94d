import { readFileSync } from 'node:fs';
import { startMockModel } from '#test/support/mock-model.ts';
import { makeRealAgent } from '#test/support/real-agents.ts';
import { expect, expectAccessible, test } from './support/fixture.ts';

/** `rounding` breaks the tests at its first attempt. */
const SCRIPT = `[ "$JEFE_TASK_ID $JEFE_ATTEMPT" = 'rounding 1' ] && text=broken || text=fine
echo $text > "$JEFE_TASK_ID.txt"; echo "Wrote $JEFE_TASK_ID at attempt $JEFE_ATTEMPT."`;

const task = (id: string, role: string, dependsOn?: string[]) => ({
  id,
  role,
  scope: `Take care of ${id}`,
  expectedArtifacts: ['diff'],
  files: [`${id}.txt`],
  dependsOn,
});

let model: Awaited<ReturnType<typeof startMockModel>>;
test.beforeAll(async () => void (model = await startMockModel()));
test.afterAll(() => model.stop());

test('the timeline zooms and opens details, and history is searched and exported', async ({ page, jefe }) => {
  // Claude Code reports what it spends, and the script does not.
  model.on('Take care of banner', [{ write: 'banner.txt', content: 'fine\n' }, { say: 'Done.' }]);
  const project = await jefe.project({
    agents: { script: { type: 'command', command: ['sh', '-c', SCRIPT] }, claude: makeRealAgent('claude', model.url) },
    settings: {
      test: '! git grep broken -- "*.txt"',
      parallel: 1,
      roles: { 'frontend-engineer': { agent: 'claude' } },
    },
  });
  await project.open('trace');
  await expect(page.getByRole('heading', { name: 'No plan yet' })).toBeVisible();

  // The screen is open first, so all that follows arrives live.
  const tasks = [
    task('banner', 'frontend-engineer'),
    task('rounding', 'developer'),
    task('manual', 'doc-writer', ['rounding']),
  ];
  await project.run({ schemaVersion: '1.0.0', planId: 'shop', goal: 'Fix the shop', tasks });
  await project.approve('banner', 'rounding', 'manual');
  const timeline = page.getByRole('list', { name: 'Timeline' });
  await expect(timeline.getByRole('heading')).toHaveText(['Jefe', 'frontend-engineer', 'developer', 'doc-writer']);
  await expect(timeline.getByRole('button', { name: /^manual: Waiting for review/ })).toBeVisible();
  await expect(page.getByRole('definition')).toHaveText([
    /\d/,
    /^at least \$0\.\d+$/,
    /^at least [\d,]+$/,
    // With one agent slot, `rounding` waited for `banner`.
    'banner → rounding → manual',
  ]);
  await expect(timeline.getByRole('listitem').filter({ hasText: '$' })).toHaveText([
    /^frontend-engineer\$/,
    /^banner\$/,
  ]);

  const evidence = page.getByRole('region', { name: 'Details' });
  const failure = timeline.getByRole('button', { name: /^rounding: tests, failed/ });
  await failure.press('Enter');
  await expect(evidence).toContainText('rounding.txt:broken');
  await expectAccessible(page);

  const getWidth = async () => (await failure.boundingBox())!.width;
  await page.keyboard.press('z');
  await expect.poll(getWidth).toBeGreaterThan(100);
  const framed = await getWidth();
  await page.keyboard.press('-');
  await expect.poll(getWidth).toBeCloseTo(framed / 2, -1);
  await failure.hover();
  await page.keyboard.down('Control');
  await page.mouse.wheel(0, -75);
  await page.keyboard.up('Control');
  await expect.poll(getWidth).toBeGreaterThan(framed * 0.6);
  await page.keyboard.press('0');
  const position = page.getByRole('slider', { name: 'Position in time' });
  await expect(position).toBeHidden();
  await page.keyboard.press('+');
  await expect(position).toBeVisible();
  await page.keyboard.press('0');

  await page.keyboard.press('p');
  await expect(timeline.getByRole('link')).toHaveText(['banner', 'rounding', 'manual']);
  await expect(timeline.getByRole('heading', { name: 'Jefe' })).toBeHidden();
  await page.keyboard.press('j');
  await expect(evidence).toContainText('Wrote manual at attempt 1.');
  await page.keyboard.press('k');
  await expect(evidence).toContainText('Wrote rounding at attempt 1.');
  await page.keyboard.press('o');
  await expect(page).toHaveURL(/#\/task\?/);
  await expect(page.getByText('Wrote rounding at attempt 1.')).toBeVisible();
  await page.goBack();

  async function exportTrace(name: string) {
    const downloading = page.waitForEvent('download');
    await page.getByRole('button', { name: 'Export' }).click();
    await page.getByRole('menuitem', { name }).click();
    return readFileSync(await (await downloading).path(), 'utf8');
  }
  await expect(timeline).toBeVisible();
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('dialog').getByRole('combobox').fill('export markdown');
  const [markdown] = await Promise.all([page.waitForEvent('download'), page.keyboard.press('Enter')]);
  expect(readFileSync(await markdown.path(), 'utf8')).toContain('## Trace');
  expect(JSON.parse(await exportTrace('JSON')).tasks).toHaveLength(3);
  expect(await exportTrace('CSV')).toContain('Time,Topic,Task,Role,State,Message');
  expect(JSON.parse(await exportTrace('Chrome trace')).traceEvents).toContainEqual(
    expect.objectContaining({ ph: 'X' }),
  );

  const history = page.getByRole('list', { name: 'History' });
  await page.keyboard.press('/');
  await page.keyboard.type('trusted');
  await expect(history.getByRole('listitem')).toHaveText([/trusted/]);
  await page.getByRole('combobox', { name: 'Role' }).selectOption('developer');
  await page.getByRole('button', { name: 'Clear the search' }).click();
  await page.getByRole('combobox', { name: 'Topic' }).selectOption('gate');
  await page.getByRole('searchbox').fill('tests failed');
  await expect(history.getByRole('listitem')).toHaveText([/rounding.*tests.*Pending/, /rounding.*tests failed/]);
  await expectAccessible(page);
});
