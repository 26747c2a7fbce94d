import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { packageRoot } from '#electron/platform/fs/locations.ts';
import { createCliRunner } from '#test/support/cli.ts';
import { makeTempDirectory, writeFiles } from '#test/support/repository.ts';

const directory = makeTempDirectory();
const jefe = createCliRunner(directory);

const task = { id: 'a', role: 'developer', scope: 'Add a', expectedArtifacts: ['diff'] };
const plan = { schemaVersion: '1.0.0', planId: 'p', goal: 'A goal', tasks: [task] };
const artifacts = [{ path: 'a.txt', kind: 'file' }];
const result = { schemaVersion: '1.0.0', planId: 'p', taskId: 'a', role: 'developer', status: 'completed', artifacts };
const backlog = [
  { id: 'one', description: 'Fix the login crash on an empty password' },
  { id: 'two', description: 'Write a tutorial for the README' },
  { id: 'three', description: 'Fix the login crash on an empty password!' },
];

writeFiles(directory, {
  'plan.json': `\uFEFF${JSON.stringify(plan)}`,
  'twice.json': JSON.stringify({ ...plan, goal: '', tasks: [task, task] }),
  'typo.json': JSON.stringify({ ...plan, tasks: [{ ...task, dependson: [] }] }),
  'torn.json': '{\n"goal": ',
  'result.json': JSON.stringify(result),
  'unknown-task.json': JSON.stringify({ ...result, taskId: 'b' }),
  'backlog.json': JSON.stringify(backlog),
});

describe('usage', () => {
  it.each([
    [['stauts'], /Did you mean status/],
    [['status', '--jsno'], /unknown option/],
    [['approve'], /missing required argument/],
    [['revise', 'a'], /--comment/],
    [['validate'], /pass one of --plan, --result/],
    [['serve', '--port', '70000'], /integer from 0 to 65535/],
  ])('exits with 2 for %j', async (args, advice) => {
    expect(await jefe(...args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(advice) });
  });

  it('documents every command that --help lists', async () => {
    const { code, stdout } = await jefe('--help');
    const commands = [...stdout.matchAll(/^ {2}([a-z-]+)(?<!-) /gm)]
      .map(([, name]) => name!)
      .filter((name) => !/^(-|help)/.test(name));
    const manual = readFileSync(join(packageRoot, 'docs/command-line.md'), 'utf8');
    expect(code).toBe(0);
    expect(commands).toEqual(expect.arrayContaining(['run', 'approve', 'mcp']));
    expect(commands.filter((name) => !new RegExp(`\`${name}[ \`]`).test(manual))).toEqual([]);
  });

  it('says what to do outside a repository', async () => {
    expect(await jefe('status', '--json')).toMatchObject({
      code: 1,
      stdout: '',
      stderr: `${directory} is not a git checkout. Choose another directory, or run "git init" there.\n`,
    });
  });
});

describe('jefe validate', () => {
  it('accepts a plan and its result, with no repository', async () => {
    const checked = await jefe('validate', '--plan', 'plan.json', '--result', 'result.json');
    expect(checked).toMatchObject({ code: 0, stdout: 'plan.json is valid.\nresult.json is valid.\n', stderr: '' });
  });

  it('prints every violation on stderr, after its field', async () => {
    const { code, stdout, stderr } = await jefe('validate', '--plan', 'twice.json');
    expect([code, stdout]).toEqual([1, '']);
    expect(
      stderr
        .trim()
        .split('\n')
        .map((line) => line.split(': ')[0]),
    ).toEqual(['goal', 'tasks[1].id']);
  });

  it('only warns of an unknown field', async () => {
    const { code, stderr } = await jefe('validate', '--plan', 'typo.json');
    expect([code, stderr]).toEqual([0, expect.stringMatching(/^warning: tasks\[0\]\.dependson: .*dependsOn/)]);
  });

  it('checks each result against the plan, and continues past a file that it cannot read', async () => {
    const { code, json } = await jefe(
      'validate',
      '--json',
      '--plan',
      'plan.json',
      '--result',
      'torn.json',
      'none.json',
      'unknown-task.json',
      'result.json',
    );
    expect([code, json.valid]).toEqual([1, false]);
    expect(json.files.map(({ violations }) => violations[0])).toMatchObject([
      undefined,
      { message: expect.stringContaining('torn.json, line 2') },
      { message: expect.stringContaining('does not exist') },
      { path: 'taskId' },
      undefined,
    ]);
  });
});

describe('jefe triage', () => {
  it('prints each item with its role and the earlier items that it duplicates', async () => {
    const { code, json } = await jefe('triage', 'backlog.json');
    expect(code).toBe(0);
    expect(json).toEqual([
      { id: 'one', role: 'developer', duplicates: [] },
      { id: 'two', role: 'doc-writer', duplicates: [] },
      { id: 'three', role: 'developer', duplicates: [{ id: 'one', level: 'likely', ratio: 80 / 81 }] },
    ]);
  });

  it('writes a valid plan without the likely duplicates, to stdout or a file', async () => {
    const { json } = await jefe('triage', 'backlog.json', '--to-plan');
    expect(json.tasks.map(({ id }) => id)).toEqual(['one', 'two']);
    await jefe('triage', 'backlog.json', '--to-plan', 'made.json');
    expect(JSON.parse(readFileSync(join(directory, 'made.json'), 'utf8'))).toEqual(json);
    expect((await jefe('validate', '--plan', 'made.json')).code).toBe(0);
  });

  it('never writes the plan over the backlog', async () => {
    expect((await jefe('triage', 'backlog.json', '--to-plan', './backlog.json')).code).toBe(1);
    expect(JSON.parse(readFileSync(join(directory, 'backlog.json'), 'utf8'))).toEqual(backlog);
  });
});
