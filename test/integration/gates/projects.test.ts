import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { beforeAll, expect, it, vi } from 'vitest';
import { packageRoot } from '#electron/platform/fs/locations.ts';
import { findGate, makePlan, startJefe, makePlanTask, writeSettings } from '#test/support/harness.ts';
import { commitFiles, runGit, makeRepository } from '#test/support/repository.ts';
import { makeScriptedAgent } from '#test/support/scripted-agent.ts';
import { listOutcomes } from './support.ts';

interface Project {
  /** Exits 0 where the tool is installed. */
  probe: string;
  files: Record<string, string>;
  /** Makes the lockfile. */
  lock?: string;
  /** The file with the sum in it. The agent first breaks the sum, and then only reorders it. */
  source: string;
  failure: string;
  /** What the task's own run must not have tested. */
  unaffected?: string;
}

const json = JSON.stringify;
const NODE_TEST = `require('node:assert').equal(require('sum')(1, 2), 3, 'the sum is wrong');\n`;
const SUM = 'module.exports = (a, b) => a + b;\n';

const PROJECTS: Record<string, Project> = {
  npm: {
    probe: 'npm --version',
    files: {
      'package.json': json({ scripts: { test: 'node test.js' }, dependencies: { sum: 'file:sum' } }),
      'sum/package.json': json({ name: 'sum', version: '1.0.0' }),
      'sum/index.js': SUM,
      'test.js': NODE_TEST,
    },
    lock: 'npm install --package-lock-only',
    source: 'sum/index.js',
    failure: 'the sum is wrong',
  },
  'pnpm workspace': {
    probe: 'pnpm --version',
    files: {
      'package.json': json({ private: true }),
      'pnpm-workspace.yaml': 'packages: [packages/*]\n',
      'packages/sum/package.json': json({ name: 'sum', version: '1.0.0' }),
      'packages/sum/index.js': SUM,
      'packages/app/package.json': json({
        name: 'app',
        scripts: { test: 'node test.js' },
        dependencies: { sum: 'workspace:*' },
      }),
      'packages/app/test.js': NODE_TEST,
      'packages/other/package.json': json({ name: 'other', scripts: { test: 'echo other was tested' } }),
    },
    lock: 'pnpm install --lockfile-only',
    source: 'packages/sum/index.js',
    failure: 'the sum is wrong',
    unaffected: 'other was tested',
  },
  pytest: {
    probe: 'python3 -m pytest --version',
    files: {
      'src/total.py': 'def total(a, b):\n    return a + b\n',
      'tests/test_total.py': 'from total import total\n\n\ndef test_total():\n    assert total(1, 2) == 3\n',
    },
    source: 'src/total.py',
    failure: 'FAILED tests/test_total.py::test_total',
  },
  cargo: {
    probe: 'cargo --version',
    files: {
      'Cargo.toml': '[package]\nname = "sum"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
      'src/lib.rs': 'pub fn sum(a: i32, b: i32) -> i32 { a + b }\n\n#[test]\nfn adds() { assert_eq!(sum(1, 2), 3); }\n',
    },
    lock: 'cargo generate-lockfile',
    source: 'src/lib.rs',
    failure: 'test adds ... FAILED',
  },
};

beforeAll(() => {
  vi.stubEnv('PATH', join(packageRoot, 'node_modules', '.bin') + delimiter + process.env.PATH);
  for (const name of ['audit', 'fund', 'update_notifier']) vi.stubEnv(`npm_config_${name}`, 'false');
  // `npm run --silent` sets it, which would silence pnpm too.
  vi.stubEnv('npm_config_loglevel', undefined);
  vi.stubEnv('PYTEST_DISABLE_PLUGIN_AUTOLOAD', '1');
  vi.stubEnv('NO_COLOR', '1');
  return () => void vi.unstubAllEnvs();
});

it.for(Object.keys(PROJECTS))(
  'gates a real %s project with the detected commands',
  { timeout: 180_000 },
  async (name, { skip }) => {
    const { probe, files, lock = 'true', source, failure, unaffected } = PROJECTS[name]!;
    skip(spawnSync(probe, { shell: true }).status !== 0, `"${probe}" fails on this machine`);
    const repo = makeRepository({ ...files, '.gitignore': 'node_modules/\ntarget/\n__pycache__/\n' });
    expect(spawnSync(lock, { shell: true, cwd: repo }).status).toBe(0);
    commitFiles(repo, {});
    const turns = ['a - b', 'b + a'].map((sum) => ({ write: { [source]: files[source]!.replace('a + b', sum) } }));
    const agent = makeScriptedAgent({ a: turns });
    writeSettings(repo, { agents: { agent } });
    const jefe = await startJefe({ repo });

    const { a } = await jefe.run(makePlan([makePlanTask('a', { files: [source] })]), { approve: true });
    expect([a?.status, listOutcomes(a)], a?.reason).toEqual(['merged', ['weak', 'passed']]);
    expect(agent.getPrompts('a')[1]).toContain(failure);
    expect(runGit(repo, 'show', `main:${source}`)).toContain('b + a');
    if (!unaffected) return;
    const logs = [findGate(a!, 'tests'), (await jefe.getPlan()).baseline?.[0]].map((gate) =>
      jefe.api.records.log({ repo, id: gate!.log! }),
    );
    expect((await Promise.all(logs)).map(({ content }) => content.includes(unaffected))).toEqual([false, true]);
  },
);
