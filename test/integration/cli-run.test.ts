import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { cliPath, runCli } from '#test/support/cli.ts';
import { makeCliProject, waitUntil, writePlanFile, getStatuses } from '#test/support/cli-project.ts';
import { writeSettings } from '#test/support/harness.ts';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { commitFiles, runGit, makeTempDirectory, writeFiles } from '#test/support/repository.ts';

const onlyA = writePlanFile(makePlan([makePlanTask('a')]));

describe('jefe run', () => {
  it('prints the shape that scripts rely on, as status does, and merges nothing without approval', async () => {
    const { root, jefe, countCommits: commits } = makeCliProject();
    const { code, json, stderr } = await runCli(['run', onlyA, '--json', '--repo', root]);
    expect([code, commits()]).toEqual([0, 1]);
    const gates = expect.arrayContaining([
      { name: 'tests', status: 'passed' },
      { name: 'build', status: 'not_checked' },
    ]);
    const reason = expect.stringContaining('approval');
    expect(json).toEqual({
      tasks: [{ planId: 'plan', id: 'a', role: 'developer', status: 'verified', attempts: 1, reason, gates }],
    });
    expect(stderr).toMatch(/^a: verified: /m);
    expect((await jefe('status', '--json')).json).toEqual(json);
  });

  it('exits with 1 and merges nothing when a task fails, and merges the rest with --keep-going', async () => {
    const { root, jefe, countCommits: commits } = makeCliProject({ settings: { test: 'test ! -e bad.txt' } });
    const file = writePlanFile(makePlan([makePlanTask('good'), makePlanTask('bad')], { onFailure: 'continue' }));
    const halted = await jefe('run', file, '--approve');
    expect([halted.code, commits()]).toEqual([1, 1]);
    expect(halted.stderr).toMatch(/^bad: attempt 1: tests failed/m);
    expect(halted.stdout).toContain('jefe retry plan/bad');

    const { code, json } = await jefe('run', file, '--approve', '--keep-going', '--json');
    expect([code, getStatuses(json)]).toEqual([1, { good: 'merged', bad: 'blocked' }]);
    expect(runGit(root, 'ls-files')).toBe('README.md\ngood.txt');
  });

  it('starts nothing from an invalid plan', async () => {
    const { jefe } = makeCliProject();
    const rejected = await jefe('run', writePlanFile(makePlan([makePlanTask('a'), makePlanTask('a')])), '--json');
    expect(rejected).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(/^tasks\[1\]\.id: /) });
    expect((await jefe('status', '--json')).json).toEqual({ tasks: [] });
  });

  it('stops its agent on Ctrl-C, and continues from the same files when run again', async () => {
    const pidFile = join(makeTempDirectory(), 'pid');
    const script = {
      a: [
        { write: { 'half.txt': 'half' }, run: `echo $$ > ${pidFile}`, waitFor: 'ever' },
        { write: { 'rest.txt': 'rest' } },
      ],
    };
    const { root, agent, jefe, start } = makeCliProject({ script });
    const running = start('run', onlyA);
    await waitUntil(() => agent.isWaitingFor('ever'));
    expect((await running.stop('SIGINT')).code).toBe(130);
    expect(() => process.kill(Number(readFileSync(pidFile, 'utf8')), 0)).toThrow('ESRCH');
    expect((await jefe('status')).stdout).toContain('jefe resume plan');

    const resumed = await jefe('run', onlyA, '--approve');
    expect([resumed.code, resumed.stderr]).toEqual([0, expect.stringContaining('already launched')]);
    expect(runGit(root, 'ls-files')).toBe('README.md\nhalf.txt\nrest.txt');
  });

  it('takes ids that look like options or shell, and suggests commands that work as printed', async () => {
    const { root, jefe, countCommits: commits } = makeCliProject();
    const { stdout } = await jefe(
      'run',
      writePlanFile(makePlan([makePlanTask("it's $(x)/\u00e9")], { planId: '-p q' })),
    );
    const suggested = /jefe (approve .*)/.exec(stdout)![1];
    runGit(root, '-c', `alias.jefe=!'${process.execPath}' '${cliPath}' ${suggested}`, 'jefe');
    expect(commits()).toBe(2);
  });
});

describe('deciding', () => {
  it('approve returns once the task is merged, or reports the merge blocker', async () => {
    const { root, jefe, countCommits: commits } = makeCliProject();
    await jefe('run', onlyA);
    const { change } = (await jefe('diff', 'a', '--json')).json;
    expect(await jefe('approve', 'a', '--change', 'another')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('has changed'),
    });

    writeFiles(root, { 'a.txt': 'mine' });
    const waiting = await jefe('approve', 'plan/a', '--change', change, '--json');
    expect([waiting.code, commits()]).toEqual([1, 1]);
    expect(waiting.json.tasks).toMatchObject([{ status: 'approved', reason: expect.stringContaining('a.txt') }]);
    expect(getStatuses((await jefe('withdraw', 'a', '--json')).json)).toEqual({ a: 'verified' });

    writeFiles(root, { 'a.txt': null });
    expect(await jefe('approve', 'a')).toMatchObject({ code: 0, stdout: expect.stringContaining('merged') });
    expect([(await jefe('approve', 'a')).code, commits()]).toEqual([0, 2]);

    expect((await jefe('undo', 'a')).code).toBe(0);
    expect([runGit(root, 'ls-files'), commits()]).toEqual(['README.md', 3]);
  });

  it('leaves a task that no command checked to a person, who approves it explicitly', async () => {
    const { jefe, countCommits: commits } = makeCliProject({ settings: { test: '' } });
    const { code, json } = await jefe('run', onlyA, '--approve', '--json');
    expect([code, getStatuses(json)]).toEqual([0, { a: 'verified' }]);
    expect((await jefe('approve', 'a')).stderr).toContain('although no command checked it');
    expect(commits()).toBe(2);
  });

  it('revises, shows only what is new, rejects and cancels, and records each decision in the trace', async () => {
    const script = { a: [{ write: { 'a.txt': 'one\n' } }, { write: { 'more.txt': 'two\n' } }] };
    const { agent, jefe, countCommits: commits } = makeCliProject({ script });
    await jefe('run', writePlanFile(makePlan([makePlanTask('a'), makePlanTask('b')])));
    expect((await jefe('revise', 'a', '--comment', 'Add more', '--comment', 'Be brief')).code).toBe(0);
    expect(agent.getPrompts('a')[1]).toMatch(/Add more[^]*Be brief/);
    expect((await jefe('diff', 'a', '--since-seen')).stdout.match(/^\+\w.*/gm)).toEqual(['+two']);
    expect(getStatuses((await jefe('reject', 'a', '--reason', 'Not now', '--json')).json)).toEqual({ a: 'rejected' });
    expect(getStatuses((await jefe('cancel', 'b', '--json')).json)).toEqual({ b: 'cancelled' });
    expect((await jefe('trace', 'plan')).stdout).toMatch(/Add more[^]*You rejected it: Not now[^]*You cancelled it/);
    expect((await jefe('report', 'plan', '--json')).json.markdown).toContain('Not now');
    expect((await jefe('gc', '--json')).json.after.workspaces).toBe(0);
    expect(commits()).toBe(1);
  });

  it('status notices a change that was merged manually', async () => {
    const { root, jefe } = makeCliProject();
    await jefe('run', onlyA);
    commitFiles(root, { 'a.txt': 'a\n' });
    expect(getStatuses((await jefe('status', '--json')).json)).toEqual({ a: 'merged' });
  });
});

describe('unblocking', () => {
  it('retries with another agent, widens the scope, and takes over manually', async () => {
    const broken = { type: 'command' as const, command: ['false'] };
    const { root, agent, jefe } = makeCliProject();
    writeSettings(root, { test: 'test ! -e b.txt', agents: { broken, scripted: agent }, defaultAgent: 'scripted' });
    const tasks = [
      makePlanTask('a', { agent: 'broken' }),
      makePlanTask('b'),
      makePlanTask('c', { files: ['other.txt'] }),
    ];
    const { json } = await jefe('run', writePlanFile(makePlan(tasks)), '--keep-going', '--json');
    expect(getStatuses(json)).toEqual({ a: 'blocked', b: 'blocked', c: 'blocked' });

    expect((await jefe('retry', 'a', '--agent', 'scripted')).code).toBe(0);
    expect((await jefe('show', 'c')).stdout).toMatch(/failed +scope[^]*jefe widen plan\/c/);
    expect((await jefe('widen', 'c')).code).toBe(0);
    writeFiles((await jefe('take-over', 'b', '--json')).json.workspace, { 'b.txt': null, 'mine.txt': 'by hand' });
    expect(getStatuses((await jefe('hand-back', 'b', '--json')).json)).toEqual({
      a: 'verified',
      b: 'verified',
      c: 'verified',
    });
  });

  it('narrows a command that already fails on the target', async () => {
    const { jefe } = makeCliProject({ settings: { test: 'false' } });
    expect(await jefe('run', onlyA)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('jefe narrow plan --gate tests'),
    });
    const { code, json } = await jefe('narrow', 'plan', '--command', 'test -e a.txt', '--json');
    expect([code, json.tasks]).toMatchObject([0, [{ status: 'verified', attempts: 1 }]]);
  });
});

describe('one task at a time', () => {
  it('add registers, routes and blocks a duplicate; do runs and merges', async () => {
    const { jefe, countCommits: commits } = makeCliProject();
    const sentence = 'Document the export format in the guide';
    const [first] = (await jefe('add', sentence, '--files', 'docs/**', '--json')).json.tasks;
    expect(first).toMatchObject({ role: 'doc-writer', status: 'pending', attempts: 0 });
    const repeat = (await jefe('add', sentence, '--json')).json;
    expect(repeat).toMatchObject({
      tasks: [{ status: 'blocked' }],
      duplicates: [{ taskId: first.id, level: 'likely' }],
    });
    expect(await jefe('keep', repeat.tasks[0].id, '--json')).toMatchObject({
      code: 0,
      json: { tasks: [{ status: 'pending' }] },
    });

    const done = await jefe('do', 'Fix the typo', '--verify', 'ls *.txt', '--approve', '--json');
    expect(done.json.tasks).toMatchObject([
      { status: 'merged', gates: expect.arrayContaining([{ name: 'verify', status: 'passed' }]) },
    ]);
    expect(commits()).toBe(2);
  });

  it('plan prints the planner’s draft, after its question, and runs nothing until it is launched', async () => {
    const drafted = JSON.stringify({
      tasks: [makePlanTask('a', { files: ['a.txt'], acceptance: ['a.txt is written'], verify: 'test -e a.txt' })],
    });
    const script = { planner: [{ say: 'QUESTION: Which format?' }, { say: `\`\`\`json\n${drafted}\n\`\`\`` }] };
    const { agent, jefe } = makeCliProject({ script });
    const { code, json, stderr } = await jefe('plan', 'Rewrite the whole exporter', '--answer', 'Plain text');
    expect([code, json.tasks[0].id, agent.getPrompts('a')]).toEqual([0, 'a', []]);
    expect(agent.getPrompts('planner')[1]).toContain('Plain text');
    expect(stderr).toMatch(/Which format\?[^]*test -e a\.txt/);
    expect(getStatuses((await jefe('run', /jefe run (\S+)/.exec(stderr)![1]!, '--json')).json)).toEqual({
      a: 'verified',
    });
  });
});
