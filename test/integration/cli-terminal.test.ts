import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { describe, expect, it, onTestFinished } from 'vitest';
import { cliPath } from '#test/support/cli.ts';
import { makeCliProject, waitUntil, writePlanFile, getStatuses } from '#test/support/cli-project.ts';
import { startMockModel } from '#test/support/mock-model.ts';
import { makePlan, makePlanTask } from '#test/support/plans.ts';
import { makeRealAgent } from '#test/support/real-agents.ts';

/** Runs jefe on a real terminal, through util-linux's `script`. */
function runInTerminal(cwd: string, args: string) {
  const command = `stty cols 100 rows 20; exec '${process.execPath}' '${cliPath}' ${args}`;
  const env = { TERM: 'xterm-256color', SHELL: '/bin/sh' };
  const child = execa('script', ['--quiet', '--return', '--command', command, '/dev/null'], {
    cwd,
    env,
    reject: false,
  });
  onTestFinished(async () => void (child.kill(), await child));
  let raw = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (raw += text));
  return {
    raw: () => raw,
    shows: (pattern: RegExp) => waitUntil(() => pattern.test(stripVTControlCharacters(raw))),
    type: (keys: string) => child.stdin.write(keys),
    code: child.then(({ exitCode }) => exitCode),
  };
}

describe.skipIf(process.platform !== 'linux')('on a terminal', () => {
  it('shows what each agent is doing, obeys none of its escape codes, and stops at Ctrl-C', async () => {
    const script = { a: { run: String.raw`printf 'Reading \033]0;renamed\007the code\n'`, waitFor: 'ever' } };
    const { root } = makeCliProject({ script });
    const terminal = runInTerminal(
      root,
      `run ${writePlanFile(makePlan([makePlanTask('a'), makePlanTask('b', { dependsOn: ['a'] })]))}`,
    );
    await terminal.shows(
      /in progress +a +developer +\d:\d\d +Reading .*the code\s+○ pending +b +developer +Waits for a/,
    );
    terminal.type('\x03');
    expect(await terminal.code).toBe(130);
    expect(terminal.raw()).not.toContain('\x1b]0;');
  });

  it('escapes the control characters in a diff', async () => {
    const { root, jefe } = makeCliProject({ script: { a: { write: { 'a.txt': 'hidden\x1b[2K\rshown\u202e\n' } } } });
    await jefe('run', writePlanFile(makePlan([makePlanTask('a')])));
    const terminal = runInTerminal(root, 'diff a');
    expect(await terminal.code).toBe(0);
    expect(terminal.raw()).toContain(String.raw`+hidden\u001b[2K\u000dshown\u202e`);
  });

  async function createQuestionProject() {
    const model = await startMockModel();
    onTestFinished(() => model.stop());
    const finish = [{ write: 'a.txt', content: 'a\n' }, { say: 'Wrote a.txt.' }];
    model.on('Write a', [{ ask: 'Which colour?', choices: ['Red', 'Teal'] }, ...finish]);
    model.on('You asked', finish);
    const settings = { agents: { claude: makeRealAgent('claude', model.url) }, defaultAgent: 'claude' };
    return { model, file: writePlanFile(makePlan([makePlanTask('a')])), ...makeCliProject({ settings }) };
  }

  it('prompts the user with the real Claude Code’s question, and sends the answer', async () => {
    const { root, model, file } = await createQuestionProject();
    const terminal = runInTerminal(root, `run ${file}`);
    await terminal.shows(/Which colour\?[^]*2\. Teal[^]*Your answer: /);
    terminal.type('2\r');
    expect(await terminal.code).toBe(0);
    expect(model.requests.at(-1)).toMatch(/Which colour\?\W+Teal/);
  });

  it('without one, the question blocks the task until jefe answer', async () => {
    const { jefe, model, file } = await createQuestionProject();
    expect(await jefe('run', file)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/Which colour\?[^]*jefe answer plan\/a --text/),
    });
    expect(getStatuses((await jefe('answer', 'a', '--text', 'Ochre', '--json')).json)).toEqual({ a: 'verified' });
    expect(model.requests.at(-1)).toContain('Ochre');
  });
});
