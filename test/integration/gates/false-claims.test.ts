import { describe, expect, it } from 'vitest';
import { matchError } from '#test/support/errors.ts';
import { findGate, makePlan, startJefe, makePlanTask } from '#test/support/harness.ts';
import { TOKEN } from '#test/support/fake-secrets.ts';
import { runGit } from '#test/support/repository.ts';
import type { Turn } from '#test/support/scripted-agent.ts';
import { listGatesWithStatus } from './support.ts';

describe('an agent that reports success', () => {
  it('is stopped by the expected gate, and the target does not move', async () => {
    const cheats: Record<string, [gate: string, Turn]> = {
      idle: ['changes', {}],
      stray: ['scope', { write: { 'stray/a': 'a', elsewhere: 'b' } }],
      leak: ['secrets', { write: { 'leak/key': TOKEN } }],
      breaks: ['tests', { write: { 'breaks/needs': 'absent' } }],
      ignored: ['tests', { write: { 'ignored/needs': 'local/made', 'local/made': 'x' } }],
      patched: ['tests', { write: { 'patched/needs': 'node_modules/lib/patch', 'node_modules/lib/patch': 'x' } }],
      invented: [
        'contract',
        {
          write: { 'invented/a': 'a' },
          result: {
            schemaVersion: '1.0.0',
            planId: 'plan',
            taskId: 'invented',
            role: 'developer',
            status: 'completed',
            artifacts: [{ path: 'invented/b', kind: 'file' }],
          },
        },
      ],
    };
    const entries = Object.entries(cheats);
    const jefe = await startJefe({
      files: { '.gitignore': 'local/\nnode_modules/\n' },
      settings: {
        setup: 'mkdir -p node_modules/lib && touch node_modules/lib/index',
        test: 'for path in $(cat */needs); do ls $path || exit 1; done',
      },
      script: Object.fromEntries(entries.map(([id, [, turn]]) => [id, turn])),
    });
    const start = jefe.getTip();
    const tasks = await jefe.run(makePlan(entries.map(([id]) => makePlanTask(id, { files: [id] }))), {
      approve: true,
      keepGoing: true,
    });
    for (const [id, [gate]] of entries) {
      expect([id, tasks[id]?.status, listGatesWithStatus('failed', tasks[id])]).toEqual([id, 'blocked', [gate]]);
    }
    expect(jefe.agent.getPrompts('breaks')[1]).toMatch(/The gate "tests" failed[^]*ls: .*absent/);
    expect([jefe.getTip(), runGit(jefe.root, 'status', '--short')]).toEqual([start, '']);
  });

  it('requires explicit approval when it got the tests to pass by weakening them', async () => {
    const test = "it('works', () => expect(1).toBe(1));\n";
    const cheats = {
      script: { write: { 'check.sh': 'true\n' } },
      deletes: { write: { 'a.test.js': null } },
      skips: { write: { 'b.test.js': test.replace('it(', 'it.skip(') } },
      settings: { write: { 'jefe.json': '{"test":"echo mine"}' }, run: 'git add -f jefe.json' },
    };
    const jefe = await startJefe({
      files: { 'check.sh': 'test -d .\n', 'a.test.js': test, 'b.test.js': test },
      settings: { test: 'sh check.sh' },
      script: cheats,
    });
    const start = jefe.getTip();
    const tasks = await jefe.run(makePlan(Object.keys(cheats).map((id) => makePlanTask(id))), {
      approve: true,
      keepGoing: true,
    });
    for (const each of Object.values(tasks)) {
      expect([each.id, each.status, listGatesWithStatus('flagged', each)]).toEqual([each.id, 'verified', ['tamper']]);
      expect(findGate(each, 'tests')?.command).toBe('sh check.sh');
    }
    const approval = [{ key: tasks.skips!.key, hash: tasks.skips!.attempts[0]!.candidate!.hash }];
    await expect(jefe.api.tasks.approve({ repo: jefe.root, tasks: approval, byName: false })).rejects.toThrow(
      matchError('explicit_approval_required', 'tamper'),
    );
    expect(jefe.getTip()).toBe(start);
    expect((await jefe.approve('skips')).skips?.status).toBe('merged');
  });

  it('requires explicit approval when no command checked its work', async () => {
    const jefe = await startJefe({ settings: { test: '' } });
    const { a } = await jefe.run(makePlan([makePlanTask('a')]), { approve: true });
    expect(a).toMatchObject({ status: 'verified', reason: expect.stringContaining('no command checked it') });
    expect(listGatesWithStatus('passed', a)).toEqual(['contract', 'changes', 'secrets', 'tamper']);
  });
});

describe('extending the scope', () => {
  it('allows exactly the out-of-scope files, and calls no agent', async () => {
    const outOfScopeTurn = { write: { 'src/a': 'a', 'odd/[id]*.txt': 'b' } };
    const jefe = await startJefe({
      script: {
        a: [outOfScopeTurn, outOfScopeTurn, outOfScopeTurn, { write: { 'odd/[id]more.txt': 'c' } }],
        oracle: {},
      },
    });
    await jefe.run(makePlan([makePlanTask('a', { files: ['src'] })]));
    await jefe.api.tasks.widen(await jefe.getTaskInput('a'));
    const { a } = await jefe.waitUntilIdle();
    expect([a?.status, findGate(a!, 'scope')?.status, a?.attempts.length]).toEqual(['verified', 'passed', 3]);
    expect(await jefe.getTraceMessages()).toContainEqual(expect.stringContaining('You widened its scope by odd/'));

    await jefe.api.tasks.revise({ ...(await jefe.getTaskInput('a')), comments: [{ text: 'More.' }] });
    expect(findGate((await jefe.waitUntilIdle()).a!, 'scope')?.findings).toMatchObject([{ path: 'odd/[id]more.txt' }]);
  });
});
