import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { getCandidate, getLastAttempt } from '#shared/domain/task.ts';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { commitFiles, makeTempDirectory } from '#test/support/repository.ts';
import { makeScriptedAgent } from '#test/support/scripted-agent.ts';
import { expect, expectAccessible, test } from './support/fixture.ts';

test('the queue shows its order, its run and why each task was merged, waits or was returned', async ({
  page,
  jefe,
}) => {
  const lockFile = join(makeTempDirectory(), 'lockFile');
  const check = `echo checking; while [ -e '${lockFile}' ]; do sleep 0.02; done; ! { [ -e first.txt ] && [ -e clash.txt ]; }`;
  const agent = makeScriptedAgent({ clash: [{ write: { 'clash.txt': 'x\n' } }, { waitFor: 'never' }] });
  const settings = { test: 'sh check.sh', testQuick: 'true' };
  const project = await jefe.project({ files: { 'check.sh': check }, agents: { agent }, settings });
  const { repo } = project;
  const tasks = await project.run(makePlan(['first', 'clash', 'doubted', 'last'].map((id) => makePlanTask(id))));
  await project.open('queue');
  const queue = page.getByRole('region', { name: 'In the queue' });
  const testing = page.getByRole('region', { name: 'Being tested' });
  const history = page.getByRole('region', { name: 'Merged or returned' });
  const approve = (...ids: string[]) =>
    jefe.api.tasks.approve({
      repo,
      tasks: ids.map((id) => ({ key: tasks[id]!.key, hash: getCandidate(tasks[id]!).hash })),
    });
  await expect(queue).toContainText('No task is waiting to be merged');

  writeFileSync(lockFile, '');
  commitFiles(repo, { 'moved.txt': 'so that nothing was tested ahead\n' });
  await approve('doubted', 'clash', 'first');
  await expect(queue.getByRole('listitem')).toHaveText([/^1Write first/, /^2Write clash/, /^3Write doubted/]);
  await expect(testing).toContainText('To merge first, clash, doubted, together');
  await testing.getByRole('button', { name: 'Show the output' }).click();
  await expect(testing.getByRole('group', { name: 'Output' })).toHaveText('checking');
  await expectAccessible(page);
  await queue.getByRole('listitem', { name: 'doubted' }).getByRole('button', { name: 'Withdraw' }).click();
  await expect(queue.getByRole('listitem')).toHaveCount(2);

  rmSync(lockFile);
  await expect(history.getByRole('listitem', { name: 'first' })).toContainText('Merged');
  await expect(history.getByRole('listitem', { name: 'clash' })).toContainText(/Returned.*first.*tests/);
  expect((await project.task('doubted')).status).toBe('verified');

  writeFileSync(join(repo, 'last.txt'), 'in the way\n');
  await approve('last');
  await expect(queue.getByRole('listitem', { name: 'last' })).toContainText('last.txt');
  await expectAccessible(page);
  await queue.getByRole('button', { name: 'Withdraw' }).click();

  const mergedRow = history.getByRole('listitem', { name: 'first', exact: true });
  await mergedRow.getByRole('button', { name: 'Undo' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Undo' }).click();
  await expect(mergedRow).toContainText('Undone');
  expect(existsSync(join(repo, 'first.txt'))).toBe(false);
});

test('a gate names the tasks that shared its run', async ({ page, jefe }) => {
  const lockFile = join(makeTempDirectory(), 'lockFile');
  writeFileSync(lockFile, '');
  const settings = { test: `while [ -e '${lockFile}' ]; do sleep 0.02; done` };
  const project = await jefe.project({ agents: { agent: makeScriptedAgent() }, settings });
  const ids = ['one', 'two', 'three'];
  await project.launch(makePlan(ids.map((id) => makePlanTask(id))));
  for (const id of ids) await project.waitForTask(id, (each) => getLastAttempt(each)?.gates.length);
  rmSync(lockFile);
  const gates = await Promise.all(
    ids.map(async (id) => getLastAttempt(await project.waitForTask(id, 'verified'))!.gates),
  );
  const sharing = gates.findIndex((each) => each.some(({ sharedWith }) => sharedWith?.length));

  await project.open('task', { taskKey: `plan/${ids[sharing]}` });
  await page.getByRole('button', { name: 'tests passed' }).click();
  await page.getByText('One run tested this change together with').getByRole('link').first().click();
  await expect(page.getByRole('heading', { level: 1 })).not.toHaveText(`Write ${ids[sharing]}`);
});
