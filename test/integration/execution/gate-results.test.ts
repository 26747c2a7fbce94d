import { chmodSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { findGate, makePlan, startJefe, makePlanTask } from '#test/support/harness.ts';
import {
  commitFiles,
  runGit,
  makeRepository,
  makeTempDirectory,
  writeFiles,
  type Files,
} from '#test/support/repository.ts';
import {
  expectOnlySecondAttemptMerges,
  restoreEnvironmentAfterEach,
  runShell,
  runTask,
  SANDBOX_MODES,
} from './support.ts';

restoreEnvironmentAfterEach();

const createAddModule = (expression: string) => `def add(a, b):\n    return ${expression}\n`;
const CHECK_ADD = 'from calc import add; assert add(2, 3) == 5';

/** What `pip install -e` leaves in site-packages: a path, or an import hook that maps the package to its directory. */
const EDITABLE_INSTALLS = {
  path: (root: string): Files => ({ '__editable__.calc.pth': `${root}/lib\n` }),
  hook: (root: string): Files => ({
    '__editable__.calc.pth': 'import calc_finder\n',
    'calc_finder.py': `import importlib.util, sys
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name == "calc":
            return importlib.util.spec_from_file_location(name, "${root}/lib/calc/__init__.py")
sys.meta_path.append(Finder)
`,
  }),
};

function createPythonProject(install: keyof typeof EDITABLE_INSTALLS, environment?: string) {
  const repo = makeRepository({
    '.gitignore': '.venv\n__pycache__\n',
    'lib/calc/__init__.py': createAddModule('a + b'),
    'check.py': `import dependency; ${CHECK_ADD}\n`,
    'check_subprocess.py': `import subprocess, sys\nsubprocess.run([sys.executable, "-c", "${CHECK_ADD}"], env={}, check=True)\n`,
  });
  const directory = environment ?? join(repo, '.venv');
  runShell(repo, `python3 -m venv --without-pip ${directory}`);
  const python = join(directory, 'bin', 'python');
  const sitePackages = runShell(repo, `${python} -c 'import site; print(site.getsitepackages()[0])'`);
  writeFiles(sitePackages, { ...EDITABLE_INSTALLS[install](repo), 'dependency.py': '' });
  writeFileSync(join(directory, 'bin', 'check'), `#!${python}\n${CHECK_ADD}\n`, { mode: 0o755 });
  const script = { a: ['a - b', 'b + a'].map((sum) => ({ write: { 'lib/calc/__init__.py': createAddModule(sum) } })) };
  return { repo, directory, python, script };
}

function createNpmProject(scripts: Record<string, string>, files: Files) {
  for (const name of ['audit', 'fund', 'update_notifier']) vi.stubEnv(`npm_config_${name}`, 'false');
  const source = makeTempDirectory();
  writeFiles(source, {
    'package/package.json': '{"name":"dep","version":"1.0.0"}',
    'package/index.js': 'exports.old = 1;\n',
  });
  const repo = makeRepository({
    ...files,
    '.gitignore': 'node_modules\ngenerated\ndist\n',
    'package.json': JSON.stringify({ name: 'sample', scripts, dependencies: { dep: 'file:dep.tgz' } }),
  });
  runShell(repo, `tar czf dep.tgz -C ${source} package && npm install --package-lock-only --ignore-scripts`);
  commitFiles(repo, {});
  return repo;
}

describe.for(SANDBOX_MODES)('with sandbox.enabled $enabled', (sandbox) => {
  describe("a gate runs the workspace's code, not the checkout's", () => {
    test.for([
      ['path', 'check.py'],
      ['hook', 'check.py'],
      ['path', 'check_subprocess.py'],
      ['hook', 'check_subprocess.py'],
    ] as const)('under an editable install by %s, in %s', async ([install, file]) => {
      const { repo, python, script } = createPythonProject(install);
      await expectOnlySecondAttemptMerges(
        await startJefe({ repo, script, settings: { sandbox, test: `${python} ${file}` } }),
      );
    });

    test('through a console script of an activated environment outside the checkout', async () => {
      const { repo, directory, script } = createPythonProject('path', makeTempDirectory());
      vi.stubEnv('PATH', join(directory, 'bin') + delimiter + process.env.PATH);
      await expectOnlySecondAttemptMerges(await startJefe({ repo, script, settings: { sandbox, test: 'check' } }));
    });

    test('under an editable install in no virtual environment', async () => {
      const { repo, script } = createPythonProject('path');
      vi.stubEnv('PYTHONUSERBASE', makeTempDirectory());
      const userSite = runShell(repo, 'python3 -c "import site; print(site.getusersitepackages())"');
      writeFiles(userSite, { ...EDITABLE_INSTALLS.path(repo), 'dependency.py': '' });
      await expectOnlySecondAttemptMerges(
        await startJefe({ repo, script, settings: { sandbox, test: 'python3 check.py' } }),
      );
    });

    test.for(['total', '"$TOOLS/total"', 'ROOT/bin/total'])('when it starts %s', async (program) => {
      const repo = makeRepository({ 'bin/total': '#!/bin/sh\necho 5\n' });
      chmodSync(join(repo, 'bin/total'), 0o755);
      commitFiles(repo, {});
      vi.stubEnv('PATH', join(repo, 'bin') + delimiter + process.env.PATH);
      vi.stubEnv('TOOLS', join(repo, 'bin'));
      const script = {
        a: ['6', '$((2 + 3))'].map((total) => ({ write: { 'bin/total': `#!/bin/sh\necho ${total}\n` } })),
      };
      const settings = { sandbox, test: `test "$(${program.replace('ROOT', repo)})" = 5` };
      const jefe = await startJefe({ repo, script, settings });
      const { attempts } = (await jefe.run(makePlan([makePlanTask('a')]))).a;
      expect(attempts.map(({ outcome }) => outcome)).toEqual(['weak', 'passed']);
      expect((await jefe.approve('a')).a.status).toBe('merged');
    });
  });

  describe('what setup derives from the project is made again', () => {
    test('a client that postinstall generates from a schema', async () => {
      const scripts = {
        postinstall: 'mkdir -p node_modules/.client && cp schema node_modules/.client',
        test: 'grep email node_modules/.client/schema',
      };
      const repo = createNpmProject(scripts, { schema: 'id\nemail\n' });
      const script = { a: ['id\n', 'id\nemail\nname\n'].map((schema) => ({ write: { schema } })) };
      const settings = { sandbox, test: 'npm test' };
      await expectOnlySecondAttemptMerges(await startJefe({ repo, script, settings }));
    });

    test('a dist from prepare that had a deleted module', async () => {
      const scripts = { prepare: 'mkdir -p dist && cp src/* dist', test: 'node dist/main.js' };
      const repo = createNpmProject(scripts, { 'src/main.js': "require('./util');\n", 'src/util.js': '' });
      const script = { a: [{ write: { 'src/util.js': null } }, { write: { 'src/main.js': '// Needs nothing.\n' } }] };
      await expectOnlySecondAttemptMerges(await startJefe({ repo, script, settings: { sandbox, test: 'npm test' } }));
    });

    test('a tracked file that setup rewrites', async () => {
      const script = { a: ['bad\n', 'good too\n'].map((source) => ({ write: { source } })) };
      const settings = { sandbox, setup: 'cp source output', test: 'grep good output' };
      await expectOnlySecondAttemptMerges(
        await startJefe({ files: { source: 'good\n', output: 'good\n' }, script, settings }),
      );
    });
  });

  test.for([
    [
      'changed',
      "appendFileSync('node_modules/dep/index.js', 'exports.added = 1;')",
      "require('dep').added.toString();",
    ],
    ['added to', "writeFileSync('node_modules/dep/added.js', '')", "require('dep/added');"],
  ])("a rejected task's test that %s node_modules does not pass a later task", async ([, write, use]) => {
    const repo = createNpmProject({}, { 'main.js': "require('dep');\n", 'check.js': "require('./main');\n" });
    const script = {
      polluter: { write: { 'main.js': `require('fs').${write};\n` } },
      a: [use, "require('dep').old.toString();"].map((source) => ({ write: { 'main.js': source! } })),
    };
    const jefe = await startJefe({ repo, script, settings: { sandbox, test: 'node check.js' } });
    expect((await jefe.run(makePlan([makePlanTask('polluter')]))).polluter.status).toBe('verified');
    await jefe.api.tasks.reject(await jefe.getTaskInput('polluter'));
    await expectOnlySecondAttemptMerges(jefe);
  });

  test('a plain install is reused between trees, even after a test wrote a cache into it', async () => {
    const repo = createNpmProject({}, {});
    const command = 'mkdir node_modules/.cache && stat -c %z node_modules/dep/index.js';
    const jefe = await startJefe({ repo, settings: { sandbox, test: command } });
    const installTimes = [];
    for (const id of ['a', 'b']) {
      const log = findGate(await runTask(jefe, id), 'tests')!.log!;
      installTimes.push((await jefe.api.records.log({ repo, id: log })).content);
    }
    expect(installTimes).toEqual([expect.stringMatching(/^\d{4}-/), installTimes[0]]);
  });

  test('files that a verify command left do not pass the tests of the same tree', async () => {
    const settings = { sandbox, testQuick: 'true', test: 'test ! -e broken || test -e stamp' };
    const script = { a: [{ write: { broken: '' } }, { write: { broken: null, fixed: '' } }] };
    const jefe = await startJefe({ settings, script });
    const { a } = await jefe.run(makePlan([makePlanTask('a', { verify: 'touch stamp' })]), { approve: true });
    expect([a.status, runGit(jefe.root, 'ls-tree', '--name-only', 'main')]).toEqual(['merged', 'README.md\nfixed']);
  });

  describe('a cached pass', () => {
    async function verifyTask(command: string, prepare = (_root: string) => {}) {
      const files = { '.gitignore': '.env\n', '.worktreeinclude': '.env\n' };
      const jefe = await startJefe({ files, settings: { sandbox, test: `test ! -e a.txt || { ${command}; }` } });
      prepare(jefe.root);
      expect((await jefe.run(makePlan([makePlanTask('a')]))).a.status).toBe('verified');
      await jefe.close();
      return async () => {
        const reopened = await startJefe({ repo: jefe.root });
        const { a } = await reopened.approve('a');
        return {
          status: a.status,
          tests: findGate(a, 'tests')?.status,
          trace: (await reopened.getTraceMessages()).join('\n'),
        };
      };
    }

    test('does not outlive a changed variable', async () => {
      vi.stubEnv('SKIP_DATABASE', 'yes');
      const approve = await verifyTask('test -n "$SKIP_DATABASE"');
      vi.stubEnv('SKIP_DATABASE', undefined);
      expect(await approve()).toMatchObject({ status: 'pending', tests: 'failed' });
    });

    test('does not outlive a change to the target of a symlinked .env', async () => {
      const shared = join(makeTempDirectory(), 'shared.env');
      writeFileSync(shared, 'MODE=good');
      const approve = await verifyTask('grep good .env', (root) => symlinkSync(shared, join(root, '.env')));
      writeFileSync(shared, 'MODE=evil');
      expect(await approve()).toMatchObject({ status: 'pending', tests: 'failed' });
    });

    test('is used from another shell, and after .env is saved unchanged', async () => {
      let root = '';
      const approve = await verifyTask('grep good .env', (path) => writeFiles((root = path), { '.env': 'good' }));
      for (const name of ['SHLVL', 'OLDPWD', 'TMUX_PANE', 'SSH_TTY', 'TERM_SESSION_ID']) vi.stubEnv(name, '7');
      writeFiles(root, { '.env': 'good' });
      expect(await approve()).toMatchObject({ status: 'merged', trace: expect.stringContaining('had already passed') });
    });
  });

  describe('a green project merges', () => {
    test('if its tests watch unless CI is set', async () => {
      vi.stubEnv('CI', undefined);
      const jefe = await startJefe({
        settings: { sandbox, test: 'test "$CI" = true || sleep 600', gateTimeout: '30s' },
      });
      expect((await runTask(jefe, 'a')).status).toBe('merged');
    });

    test('if its tests import the ignored version file of hatch-vcs', async () => {
      const files = {
        '.gitignore': '_version.py\n',
        'pyproject.toml': '[tool.hatch.build.hooks.vcs]\nversion-file = "calc/_version.py"\n',
      };
      const jefe = await startJefe({
        files,
        settings: { sandbox, test: 'python3 -B -c "import calc._version"' },
        skipFreshCloneReason: 'The test imports an ignored file that only the checkout and its workspaces have.',
      });
      writeFiles(jefe.root, { 'calc/_version.py': 'version = "1.0"\n' });
      expect(await runTask(jefe, 'a')).toMatchObject({
        status: 'merged',
        attempts: [{ candidate: { paths: ['a.txt'] } }],
      });
    });

    test('if mise trusts only the checkout', async () => {
      const trustCheck = 'test "$PWD" = "$(cat .checkout)" || test "${MISE_TRUSTED_CONFIG_PATHS%%:*}" = "$PWD"';
      const jefe = await startJefe({
        settings: { sandbox, test: `test ! -e a.txt || ${trustCheck}` },
        skipFreshCloneReason: 'The test command fails in any directory that mise does not trust.',
      });
      commitFiles(jefe.root, { '.checkout': jefe.root });
      expect((await runTask(jefe, 'a')).status).toBe('merged');
    });

    test('if a hook reads the branch name', async () => {
      const jefe = await startJefe({ settings: { sandbox } });
      const hook = '#!/bin/sh\nbranch=$(git symbolic-ref --short HEAD) && echo "Branch: $branch" >> "$1"\n';
      writeFiles(jefe.root, { '.git/hooks/commit-msg': hook });
      runGit(jefe.root, 'switch', '-qc', 'SHOP-12');
      expect((await runTask(jefe, 'a')).status).toBe('merged');
      expect(runGit(jefe.root, 'log', '-1', '--format=%B')).toContain('Branch: SHOP-12');
    });
  });
});
