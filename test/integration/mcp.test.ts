import { execa } from 'execa';
import { describe, expect, it, onTestFinished } from 'vitest';
import { cliPath } from '#test/support/cli.ts';
import { makeCliProject, connectMcp, getStatuses } from '#test/support/cli-project.ts';
import { startMockModel } from '#test/support/mock-model.ts';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { makeRealAgent } from '#test/support/real-agents.ts';

const scope = 'Add an export of the orders as CSV';

describe('jefe mcp', () => {
  it('checks, drafts and reads, and has no tool that decides', async () => {
    const { root, agent, jefe } = makeCliProject();
    const { client, call } = await connectMcp(root);
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual([
      'check_duplicates',
      'validate_plan',
      'submit_draft',
      'status',
      'trace',
    ]);
    for (const { description } of tools) expect(description).toContain('only when the user asks for Jefe');

    const invalid = makePlan([makePlanTask('a', { role: 'develper' })]);
    expect(await call('validate_plan', { plan: invalid })).toMatchObject({
      valid: false,
      violations: [expect.stringMatching(/^tasks\[0\]\.role: .*developer/)],
    });
    await expect(call('submit_draft', { plan: invalid })).rejects.toThrow('tasks[0].role');
    await expect(call('trace', { planId: 'none' })).rejects.toThrow('There is no plan');

    const { draftId } = await call('submit_draft', {
      plan: makePlan([makePlanTask('a', { scope, verify: 'test -e a.txt' })]),
    });
    expect([(await call('status')).tasks, agent.getPrompts('a')]).toEqual([[], []]);
    expect((await jefe('run', draftId)).stderr).toContain('test -e a.txt');

    expect(getStatuses(await call('status'))).toEqual({ a: 'verified' });
    expect((await call('check_duplicates', { description: scope })).duplicates).toMatchObject([
      { taskId: 'a', level: 'likely' },
    ]);
    const { events, more } = await call('trace', { planId: 'plan', limit: 2 });
    const rest = await call('trace', { planId: 'plan', after: events[1].seq });
    expect([more, rest.more, rest.events[0].seq]).toEqual([true, false, events[1].seq + 1]);
  });

  it('takes a draft from the real Claude Code', async () => {
    const { root, jefe } = makeCliProject();
    const model = await startMockModel();
    onTestFinished(() => model.stop());
    const input = { plan: makePlan([makePlanTask('a', { scope })]) };
    model.on('Hand this to Jefe', [{ tool: 'mcp__jefe__submit_draft', input }, { say: 'Submitted.' }]);
    const { command, env, model: name } = makeRealAgent('claude', model.url);
    const claude = (...args: string[]) => execa(command![0]!, args, { cwd: root, env, input: '' });

    await claude('mcp', 'add', 'jefe', '--', process.execPath, cliPath, 'mcp');
    const { stdout } = await claude('-p', 'Hand this to Jefe', '--model', name!, '--allowedTools', 'mcp__jefe');

    expect(stdout).toBe('Submitted.');
    expect(model.requests.at(-1)).toContain('Do not launch it yourself');
    expect(getStatuses((await jefe('run', 'plan', '--json')).json)).toEqual({ a: 'verified' });
  });
});
