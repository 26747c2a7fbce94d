import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { makePlan, startJefe, makePlanTask } from '#test/support/harness.ts';
import { runGit, writeFiles } from '#test/support/repository.ts';

const [major = 0, minor = 0] = runGit('.', 'version').match(/\d+/g)!.map(Number);
const supportsConfigHooks = major * 1000 + minor >= 2054;

function addConfigHook(root: string, name: string, event: string, command: string) {
  runGit(root, 'config', `hook.${name}.command`, command);
  runGit(root, 'config', `hook.${name}.event`, event);
}

describe('hooks defined in config', () => {
  test('run at the merge exactly as they do for "git commit" with the installed git', async () => {
    const { root, run } = await startJefe();
    for (const name of ['second name', 'first', 'disabled']) {
      addConfigHook(root, name, 'commit-msg', `echo "Hook: ${name}" >>`);
    }
    runGit(root, 'config', 'hook.disabled.enabled', 'false');
    addConfigHook(root, 'prepare', 'prepare-commit-msg', 'echo "Hook: prepare $2" >> "$1"; true');
    addConfigHook(root, 'push', 'pre-push', 'false');
    writeFiles(root, { '.git/hooks/commit-msg': '#!/bin/sh\necho "Hook: file" >> "$1"\n' });
    chmodSync(join(root, '.git/hooks/commit-msg'), 0o755);
    const listHookLines = () => runGit(root, 'log', '-1', '--format=%B').match(/^Hook: .*/gm);
    runGit(root, 'commit', '--allow-empty', '-m', 'Commit manually');
    const expected = listHookLines();
    expect(expected).toHaveLength(supportsConfigHooks ? 4 : 1);

    expect((await run(makePlan([makePlanTask('a')]), { approve: true })).a.status).toBe('merged');
    expect(listHookLines()).toEqual(expected);
  });

  test.runIf(supportsConfigHooks)('block the change that they reject, and no other', async () => {
    const jefe = await startJefe();
    addConfigHook(jefe.root, 'lint', 'commit-msg', '! git diff --cached --name-only | grep a.txt #');
    const { a, b } = await jefe.run(makePlan([makePlanTask('a'), makePlanTask('b')]), { approve: true });
    expect(a).toMatchObject({ blocker: 'merge', reason: expect.stringContaining('"lint"') });
    expect(b.status).toBe('merged');
  });
});
