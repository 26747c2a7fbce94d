import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '#electron/platform/fs/locations.ts';
import { makeTempDirectory } from '#test/support/repository.ts';

const IMPORTED_FILES = {
  'package.json': JSON.stringify({ imports: { '#electron/*': './electron/*', '#shared/*': './shared/*' } }),
  'node_modules/electron/index.js': '',
  'shared/domain/task.ts': '',
  'electron/platform/git/run.ts': '',
  'electron/registry/registry.ts': '',
  'electron/engine/engine.ts': '',
  'renderer/features/inbox/inbox.ts': '',
};

/** Runs the import check of `npm run lint` on a project that has `files`. */
function checkImports(files: Record<string, string>) {
  const cwd = makeTempDirectory();
  for (const [path, content] of Object.entries({ ...IMPORTED_FILES, ...files })) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), content);
  }
  const program = join(packageRoot, 'node_modules/dependency-cruiser/bin/dependency-cruiser.mjs');
  const args = [program, '--config', join(packageRoot, '.dependency-cruiser.js'), '.'];
  const { status, stdout } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  const violations = [...stdout.matchAll(/error (\S+): (\S+)/g)].map(([, rule, source]) => `${rule} ${source}`);
  return { status, violations };
}

test('imports that follow the rules pass', () => {
  const result = checkImports({
    'electron/gates/gate.ts': "import '#electron/registry/registry.ts';",
    'electron/registry/journal.ts': "import './registry.ts'; import '#electron/platform/git/run.ts';",
    'electron/server/api.ts': "import type { Engine } from '#electron/engine/engine.ts';",
    'electron/apps/desktop/shell/main.ts': "import 'electron';",
    'renderer/app/app.ts': "import '../features/inbox/inbox.ts';",
  });
  expect(result).toEqual({ status: 0, violations: [] });
});

test('each kind of violation fails, in a type import or a dynamic import too', () => {
  const cases = [
    ['electron-layers', 'electron/platform/static.ts', "import '#electron/registry/registry.ts';"],
    ['electron-layers', 'electron/platform/type.ts', "import type { A } from '../registry/registry.ts';"],
    ['electron-layers', 'electron/platform/export.ts', "export type { A } from '../registry/registry.ts';"],
    ['electron-layers', 'electron/agents/same-layer.ts', "await import('#electron/registry/registry.ts');"],
    ['electron-unlisted-module', 'electron/unlisted/a.ts', "import 'node:fs';"],
    ['renderer-layers', 'renderer/ui/Button.tsx', "import '../features/inbox/inbox.ts'; export default <b />;"],
    ['independent-features', 'renderer/features/plans/plans.ts', "import '../inbox/inbox.ts';"],
    ['process-boundary', 'renderer/lib/api.ts', "import '#electron/platform/git/run.ts';"],
    ['engine-type', 'electron/apps/cli/main.ts', "import type { Engine } from '#electron/engine/engine.ts';"],
    ['gates-without-task', 'electron/gates/gate.ts', "import type { Task } from '#shared/domain/task.ts';"],
    ['electron-package', 'electron/server/api.ts', "import 'electron';"],
    ['browser-code', 'shared/util/io.ts', "import 'node:fs';"],
    ['pure-shared', 'shared/util/git.ts', "import '#electron/platform/git/run.ts';"],
  ];
  const { status, violations } = checkImports({
    ...Object.fromEntries(cases.map(([, path, source]) => [path, source])),
    'electron/project/a/first.ts': "import type { B } from '../b/first.ts';",
    'electron/project/a/second.ts': '',
    'electron/project/b/first.ts': '',
    'electron/project/b/second.ts': "import '../a/second.ts';",
  });
  expect(violations).toEqual(
    expect.arrayContaining([...cases.map(([rule, path]) => `${rule} ${path}`), 'directory-cycle electron/project/a']),
  );
  expect(status).toBeGreaterThan(0);
});

test('an import() type, which the import check does not see, fails oxlint', () => {
  const file = join(makeTempDirectory(), 'inline.ts');
  writeFileSync(file, "export type A = import('./other.ts').A;");
  const args = [join(packageRoot, 'node_modules/oxlint/bin/oxlint'), '--config', '.oxlintrc.json', file];
  const { status, stdout } = spawnSync(process.execPath, args, { cwd: packageRoot, encoding: 'utf8' });
  expect({ status, stdout }).toEqual({ status: 1, stdout: expect.stringContaining('consistent-type-imports') });
});
