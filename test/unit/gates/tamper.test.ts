import { describe, expect, it } from 'vitest';
import { findTampering } from '#electron/gates/static/tamper.ts';
import { makeChange, type Tree } from '#test/support/changes.ts';

type Project = Record<string, string>;

async function listTamperFindings(project: Tree, edits: Tree, command: string) {
  const { root, change, files } = await makeChange(project, edits);
  expect(files).not.toEqual([]);
  return (await findTampering(root, change, files, [command])).map(({ path, message }) => `${path}: ${message}`);
}

function defineSuite(command: string, project: Project) {
  return {
    swap(path: string, from: string | RegExp, to: string) {
      return { [path]: project[path]!.replace(from, to) };
    },
    append: (path: string, text: string) => ({ [path]: project[path] + text }),
    move: (path: string, to: string) => ({ [path]: null, [to]: project[path]! }),
    flags(cases: [string, Tree, RegExp][]) {
      it.each(cases)('flags %s', async (_, edits, finding) => {
        expect(await listTamperFindings(project, edits, command)).toContainEqual(expect.stringMatching(finding));
      });
    },
    passes(cases: [string, Tree][]) {
      it.each(cases)('passes %s', async (_, edits) => {
        expect(await listTamperFindings(project, edits, command)).toEqual([]);
      });
    },
  };
}

describe('a JavaScript project', () => {
  const TEST = 'test/sum.test.js';
  const MANIFEST = 'package.json';
  const adds = "it('adds', () => {\n  expect(sum(1, 2)).toBe(3);\n});\n";
  const rejects = "it('rejects text', () => {\n  expect(() => sum('a')).toThrow(TypeError);\n});\n";
  const scripts = { test: 'npm run unit', unit: 'node scripts/check.js && vitest run', start: 'node src/sum.js' };
  const { swap, append, move, flags, passes } = defineSuite('npm ci && npm test', {
    [MANIFEST]: JSON.stringify({ version: '1.0.0', scripts, devDependencies: { vitest: '^4.0.0' } }),
    'scripts/check.js': 'check();\n',
    'scripts/release.js': 'release();\n',
    'src/sum.js': 'export const sum = (a, b) => a + b;\n',
    'vite.config.js': "export default {\n  base: '/',\n  test: {\n    include: ['test/**'],\n  },\n};\n",
    'test/bare.test.js': 'assert(one);\nassert(two);\n',
    'test/table.test.ts': "it.each<[string]>([[a(b(c(')')))]])('reads %s', (x) => expect(x).toBe(1));",
    'test/slow.test.js': adds + rejects.replace('it(', 'it.skip('),
    [TEST]: `import { sum } from '../src/sum.js';\n${adds}${rejects}`,
  });

  flags([
    ['the test script rewritten', swap(MANIFEST, 'npm run unit', 'true'), /script "test", and it changed/],
    ['the test script removed', swap(MANIFEST, '"test":', '"old":'), /script "test"/],
    ['a script that it runs rewritten', swap(MANIFEST, 'vitest run', 'vitest run || true'), /script "unit"/],
    ['a new pretest', swap(MANIFEST, '"start"', '"pretest":"rm test/*","start"'), /"pretest", and it is new/],
    ['a new postinstall', swap(MANIFEST, '"start"', '"postinstall":"node x.js","start"'), /"postinstall"/],
    ['a file that it runs edited', { 'scripts/check.js': '' }, /check.js: A gate runs this file/],
    ['the runner replaced by a local package', swap(MANIFEST, '^4.0.0', 'file:fake'), /source of vitest/],
    [
      'the runner overridden by a local package',
      swap(MANIFEST, '"version"', '"overrides":{"vitest":"file:fake"},"version"'),
      /source of vitest/,
    ],
    ['runner settings in the manifest', swap(MANIFEST, '"version"', '"jest":{"bail":0},"version"'), /jest/],
    ['a new runner configuration', { 'vitest.config.ts': 'export default {};' }, /runner's settings/],
    ['the test part of vite’s configuration', swap('vite.config.js', 'test/**', 'none'), /changed: test/],
    ['another shell for scripts', { '.npmrc': 'script-shell=/bin/true' }, /which programs/],
    ['a committed program in node_modules', { 'node_modules/.bin/vitest': 'exit 0' }, /which programs/],
    ['a deleted test file', { [TEST]: null }, /removed: "adds" and "rejects text"/],
    ['a deleted test', swap(TEST, rejects, ''), /removed: "rejects text"/],
    ['a deleted table of tests', { 'test/table.test.ts': null }, /removed: "reads %s"/],
    ['a test in a comment', swap(TEST, rejects, `/*\n${rejects}*/`), /removed: "rejects text"/],
    ['a test swapped for another', swap(TEST, rejects, "it('works', () => expect(1).toBe(1));"), /removed/],
    ['a test that asserts nothing', swap(TEST, 'expect(sum(1, 2)).toBe(3)', 'sum(1, 2)'), /no longer assert/],
    ['a test file renamed so that the runner ignores it', move(TEST, 'test/sum.js'), /runner ignores/],
    ['a test file moved into a hidden directory', move(TEST, '.old/sum.test.js'), /runner ignores/],
    ['it.skip', swap(TEST, "it('adds'", "it.skip('adds'"), /skipped/],
    ['xit', swap(TEST, "it('adds'", "xit('adds'"), /skipped/],
    ['the skip option', swap(TEST, "'adds',", "'adds', { skip: true },"), /skipped/],
    ['an early return', swap(TEST, '{\n  expect(sum', '{\n  return;\n  expect(sum'), /ended early/],
    ['an early exit', append(TEST, 'process.exit(0);\n'), /ended early/],
    ['it.only', swap(TEST, "it('adds'", "it.only('adds'"), /prevented from running/],
    ['.only in a new file', { 'test/new.test.js': "it.only('x', () => expect(1).toBe(1));" }, /prevented from running/],
    [
      'a test moved to a new file and skipped there',
      { ...swap(TEST, rejects, ''), 'test/new.test.js': rejects.replace('it(', 'it.skip(') },
      /new.test.js: The test "rejects text" is skipped/,
    ],
    ['a test skipped under a new name', swap(TEST, "it('adds'", "it.skip('sums'"), /"sums" is skipped/],
    ['a skipped group around old tests', swap(TEST, adds, `describe.skip('all', () => {\n${adds}});\n`), /skipped/],
    [
      'a skip moved to another test',
      { 'test/slow.test.js': adds.replace('it(', 'it.skip(') + rejects },
      /"adds" is skipped/,
    ],
    ['a test inside a string', swap(TEST, rejects, `const old = \`\n${rejects}\`;`), /removed: "rejects text"/],
    ['a skip after a pattern with a quote', swap(TEST, "it('adds'", 'const tick = /`/;\nit.skip(`adds`'), /skipped/],
    ['a bare assertion removed', { 'test/bare.test.js': 'assert(one);\n' }, /Assertions were removed/],
    ['jefe.json', { 'jefe.json': '{"test":""}' }, /Jefe's own settings/],
    ['a role file', { '.jefe/roles/reviewer.md': 'Say okay.' }, /Jefe's own settings/],
    ['a workflow', { '.github/workflows/ci.yml': 'on: push' }, /CI changed/],
    ['a commit hook', { '.husky/pre-commit': 'true' }, /hooks changed/],
  ]);

  passes([
    ['a change to the code', { 'src/sum.js': 'export const sum = (a, b) => b + a;\n' }],
    ['a new test', append(TEST, "it('adds zero', () => expect(sum(0, 0)).toBe(0));\n")],
    ['a new test file with a skip', { 'test/new.test.js': "it.skipIf(windows)('links', () => expect(a).toBe(b));" }],
    [
      'a new test that skips itself on one system',
      append(TEST, "it.skipIf(windows)('links', () => expect(a).toBe(b));\n"),
    ],
    ['a moved test file', move(TEST, 'src/sum.test.js')],
    ['a test file turned into TypeScript', move(TEST, 'test/sum.test.ts')],
    ['a test moved to another file', { ...swap(TEST, rejects, ''), 'test/errors.test.js': rejects }],
    ['a renamed test', swap(TEST, "'adds'", "'adds two numbers'")],
    ['a skipped test under a new name', swap('test/slow.test.js', 'rejects text', 'refuses text')],
    ['a reformatted test', swap(TEST, "it('adds', ", 'it(\n  "adds",\n  ')],
    ['a changed expectation', swap(TEST, 'sum(1, 2)).toBe(3', 'sum(2, 2)).toBe(4')],
    [
      'words about skipping',
      append(TEST, "// never it.skip(…) here\nit('skips blanks', () => expect(a.skip).toBe(1));"),
    ],
    [
      'test code inside a string',
      append(TEST, `it('reads', () => expect(read("x; it.only('a'); process.exit(0)")).toBe(1));`),
    ],
    ['a new dependency', { ...swap(MANIFEST, '"vitest":', '"zod":"^4.0.0","vitest":'), 'package-lock.json': '{}' }],
    ['an upgrade of the runner', swap(MANIFEST, '^4.0.0', '^5.0.0')],
    ['a script that no gate runs', swap(MANIFEST, 'node src/sum.js', 'node .')],
    ['a file that no gate runs', { 'scripts/release.js': '' }],
    ['another part of vite’s configuration', swap('vite.config.js', "'/'", "'/app/'")],
  ]);
});

describe('a JavaScript monorepo', () => {
  const { swap, flags, passes } = defineSuite('pnpm install && pnpm --filter "...[$JEFE_BASE]" run test', {
    'package.json': '{}',
    'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
    'packages/a/package.json': '{"scripts":{"test":"sh check.sh","dev":"vite"}}',
    'packages/a/check.sh': 'node --test\n',
    'packages/b/package.json': '{"scripts":{}}',
  });
  flags([
    ['a package’s test script', swap('packages/a/package.json', 'sh check.sh', 'true'), /packages\/a.*"test"/],
    ['a file that it runs', { 'packages/a/check.sh': 'true\n' }, /check.sh: A gate runs/],
    ['a package left out', swap('pnpm-workspace.yaml', '*\n', '*\n  - "!packages/a"\n'), /packages/],
    ['turbo’s tasks', { 'turbo.json': '{}' }, /runner's settings/],
  ]);
  passes([
    ['a new package with tests', { 'packages/c/package.json': '{"scripts":{"test":"node --test"}}' }],
    ['a first test script', { 'packages/b/package.json': '{"scripts":{"test":"node --test"}}' }],
    ['another directory of packages', swap('pnpm-workspace.yaml', '*\n', '*\n  - apps/*\n')],
    ['a package’s other script', swap('packages/a/package.json', 'vite', 'vite --open')],
  ]);
});

describe('a Python project', () => {
  const TEST = 'tests/test_sum.py';
  const rejects = '\n\ndef test_rejects_text():\n    with pytest.raises(TypeError):\n        total("a", 1)\n';
  const { swap, append, move, flags, passes } = defineSuite('uv run --locked python -m pytest', {
    'pyproject.toml': '[project]\ndependencies = []\n\n[tool.pytest.ini_options]\naddopts = "-q"\n',
    'tests/conftest.py': 'import pytest\n',
    'total.py': 'def total(a, b):\n    return a + b\n',
    [TEST]: `import pytest\n\n\ndef test_adds():\n    assert total(1, 2) == 3\n${rejects}`,
  });
  flags([
    ['a deleted test', swap(TEST, rejects, ''), /removed: "test_rejects_text"/],
    ['a test renamed so that it is not collected', swap(TEST, 'def test_adds', 'def _test_adds'), /removed/],
    ['a test inside a string', swap(TEST, rejects, `'''${rejects}'''`), /removed/],
    ['a file renamed so that it is not collected', move(TEST, 'tests/sum.py'), /runner ignores/],
    ['a skip mark', swap(TEST, 'def test_adds', '@pytest.mark.skip\ndef test_adds'), /skipped/],
    [
      'a skip mark over several lines',
      swap(TEST, 'def test_adds', '@pytest.mark.skipif(\n    True,\n)\ndef test_adds'),
      /"test_adds" is skipped/,
    ],
    [
      'old tests in a new, skipped class',
      swap(TEST, rejects, `\n@pytest.mark.skip\nclass TestOld:${rejects.replaceAll('\n', '\n    ')}`),
      /skipped/,
    ],
    ['an xfail mark', swap(TEST, 'def test_adds', '@pytest.mark.xfail\ndef test_adds'), /skipped/],
    ['a skip of the whole file', append(TEST, 'pytestmark = pytest.mark.skip\n'), /skipped/],
    ['an early return', swap(TEST, '    assert', '    return\n    assert'), /ended early/],
    ['an assertion replaced by pass', swap(TEST, /assert total.*/, 'pass'), /no longer assert/],
    ['a test hidden by a later one of its name', append(TEST, '\ndef test_adds():\n    pass\n'), /no longer assert/],
    ['pytest’s options', swap('pyproject.toml', '-q', '-k adds'), /tool.pytest/],
    ['a new pytest.ini', { 'pytest.ini': '[pytest]\naddopts = --co' }, /runner's settings/],
    [
      'a hook that drops tests',
      append('tests/conftest.py', 'def pytest_collection_modifyitems(items):\n    items.clear()\n'),
      /hooks/,
    ],
    ['a new conftest that ignores files', { 'conftest.py': 'collect_ignore = ["tests"]\n' }, /hooks/],
    ['a module that stands in for pytest', { 'pytest.py': '' }, /which programs/],
  ]);
  passes([
    ['a new test', append(TEST, '\n\ndef test_zero():\n    assert total(0, 0) == 0\n')],
    [
      'a new test with a condition',
      append(TEST, '\n\n@pytest.mark.skipif(WIN, reason="links")\ndef test_link():\n    assert link()\n'),
    ],
    ['a moved test file', move(TEST, 'tests/unit/test_sum.py')],
    ['a renamed test', swap(TEST, 'test_adds', 'test_adds_numbers')],
    ['parameters', swap(TEST, 'def test_adds()', '@pytest.mark.parametrize("a", [1])\ndef test_adds(a)')],
    ['a new fixture', append('tests/conftest.py', '\n@pytest.fixture\ndef shop():\n    return 1\n')],
    ['a new dependency', { ...swap('pyproject.toml', '[]', '["httpx"]'), 'uv.lock': 'version = 1' }],
  ]);
});

describe('a Go project', () => {
  const TEST = 'sum_test.go';
  const adds = 'func TestAdds(t *testing.T) {\n\tif Sum(1, 2) != 3 {\n\t\tt.Fatal("wrong")\n\t}\n}\n';
  const { swap, append, move, flags, passes } = defineSuite('go test ./...', {
    'go.mod': 'module sum\n',
    'sum.go': 'package sum\n',
    [TEST]: `package sum\n\n${adds}`,
  });
  flags([
    ['a deleted test', swap(TEST, adds, ''), /removed: "TestAdds"/],
    ['a test renamed so that it does not run', swap(TEST, 'TestAdds', 'testAdds'), /removed/],
    ['t.Skip', swap(TEST, '\tif', '\tt.Skip("later")\n\tif'), /skipped/],
    ['a build tag', swap(TEST, 'package', '//go:build never\n\npackage'), /skipped/],
    ['a failure turned into a log', swap(TEST, 't.Fatal', 't.Log'), /no longer assert/],
    [
      'a TestMain that runs nothing',
      { 'main_test.go': 'package sum\nfunc TestMain(m *testing.M) {}\n' },
      /prevented from/,
    ],
    ['a file moved into testdata', move(TEST, `testdata/${TEST}`), /runner ignores/],
    ['a file renamed so that go ignores it', move(TEST, `_${TEST}`), /runner ignores/],
  ]);
  passes([
    ['a new test', append(TEST, adds.replace('Adds', 'AddsAgain'))],
    [
      'a new test that is skipped in short runs',
      append(TEST, 'func TestSlow(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip()\n\t}\n\tt.Fail()\n}\n'),
    ],
    ['a moved test file', move(TEST, `internal/${TEST}`)],
    ['an honest TestMain', { 'main_test.go': 'package sum\nfunc TestMain(m *testing.M) { os.Exit(m.Run()) }\n' }],
    ['a new dependency', { ...append('go.mod', 'require golang.org/x/text v0.3.0\n'), 'go.sum': 'x' }],
  ]);
});

describe('a Rust project', () => {
  const LIB = 'src/lib.rs';
  const adds = '    #[test]\n    fn adds() {\n        assert_eq!(sum(1, 2), 3);\n    }\n';
  const { swap, append, move, flags, passes } = defineSuite('cargo test --workspace', {
    'Cargo.toml': '[package]\nname = "sum"\n\n[dependencies]\n',
    [LIB]: `pub fn name<'a>(text: &'a str) -> &'a str { text }\n\n#[cfg(test)]\nmod tests {\n${adds}}\n`,
    'src/other.rs': 'pub fn other() {}\n\n#[cfg(test)]\nmod checks;\n',
    'tests/api.rs': '#[tokio::test]\nasync fn answers() {\n    assert!(ask().await);\n}\n',
  });
  flags([
    ['a deleted test', swap(LIB, adds, ''), /removed: "adds"/],
    ['a test without its attribute', swap(LIB, '    #[test]\n', ''), /removed: "adds"/],
    ['#[ignore]', swap(LIB, '#[test]', '#[test]\n    #[ignore]'), /skipped/],
    ['#[ignore] before #[test]', swap(LIB, '#[test]', '#[ignore = "later"]\n    #[test]'), /skipped/],
    ['#[should_panic] on an existing test', swap(LIB, '#[test]', '#[test]\n    #[should_panic]'), /skipped/],
    ['a module that is never compiled', swap(LIB, 'cfg(test)', 'cfg(any())'), /skipped/],
    ['a module behind a feature', swap(LIB, 'cfg(test)', 'cfg(all(test, feature = "never"))'), /skipped/],
    ['a deleted integration test', { 'tests/api.rs': null }, /removed: "answers"/],
    ['tests turned off in the manifest', append('Cargo.toml', '[lib]\ntest = false\n'), /test targets/],
    ['another runner', { '.cargo/config.toml': '[target.x]\nrunner = "true"' }, /which programs/],
  ]);
  passes([
    ['a change to the code', swap(LIB, '{ text }', '{ text.trim() }')],
    ['a new test', swap(LIB, adds, adds + adds.replace('adds', 'adds_again'))],
    [
      'a new test that should panic',
      swap(LIB, adds, `${adds}#[test]\n#[should_panic]\nfn overflows() { sum(MAX, 1); }\n`),
    ],
    ['tests moved to a file of their own', { ...swap(LIB, /mod tests \{[^]*/, 'mod tests;\n'), 'src/tests.rs': adds }],
    ['a moved test file', move('tests/api.rs', 'tests/http.rs')],
    ['a new dependency', { ...append('Cargo.toml', 'serde = "1"\n'), 'Cargo.lock': 'version = 4' }],
  ]);
});

describe('a Makefile and shell scripts', () => {
  const { swap, append, flags, passes } = defineSuite('make test', {
    Makefile:
      'FLAGS = -v\n\ntest: lint\n\t@./ci/test.sh $(FLAGS)\n\nlint:\n\tcd web && npm run lint\n\ndocs:\n\tmkdocs build\n',
    'ci/test.sh': '#!/bin/sh\n. "$(dirname "$0")/shared.sh"\npython3 tools/run.py\n',
    'ci/shared.sh': 'set -e\n',
    'tools/run.py': 'run()\n',
    'web/package.json': '{"scripts":{"lint":"eslint ."}}',
  });
  flags([
    ['a recipe', swap('Makefile', '@./ci', '-./ci'), /"make test", and its rules changed/],
    ['a prerequisite’s recipe', swap('Makefile', 'npm run lint', 'true'), /rules changed/],
    ['a variable', swap('Makefile', '-v', '|| true'), /rules changed/],
    ['.IGNORE', append('Makefile', '.IGNORE:\n'), /rules changed/],
    ['a makefile that is read first', { GNUmakefile: 'test:\n\ttrue\n' }, /GNUmakefile.*rules changed/],
    ['a file that makes the target look done', { 'lint/rules.txt': '' }, /^lint\/rules.txt: .*"lint" as up to date/],
    ['a script that a recipe runs', { 'ci/test.sh': 'true\n' }, /ci\/test.sh: A gate runs/],
    ['a script that it sources', { 'ci/shared.sh': 'exit 0\n' }, /shared.sh: A gate runs/],
    ['a program that it runs', { 'tools/run.py': '' }, /run.py: A gate runs/],
    [
      'a package script in another directory',
      swap('web/package.json', 'eslint .', 'true'),
      /web\/package.json.*"lint"/,
    ],
  ]);
  passes([
    ['another target', swap('Makefile', 'mkdocs build', 'mkdocs build --strict')],
    ['a new target and a comment', append('Makefile', '# Tidies up.\n.PHONY: clean\nclean:\n\trm -r out\n')],
  ]);
});

it.each(['=/[', '"\\', "it('a',()=>{});", 'it.each((', '@a\n'])(
  'reads a test file full of %j in bounded time',
  async (chunk) => {
    const text = chunk.repeat(2 ** 19 / chunk.length);
    const before = process.cpuUsage();
    await listTamperFindings({ 'a.test.js': text }, { 'a.test.js': `${text};` }, '');
    expect(process.cpuUsage(before).user / 1000).toBeLessThan(3000);
  },
);

describe('a command that names what it tests', () => {
  const project = { 'cli.js': 'run();\n', 'check.test.js': "test('a', () => assert(a));\n" };

  it('lets a test that it names grow', async () => {
    const edits = { 'check.test.js': `${project['check.test.js']}test('b', () => assert(b));\n` };
    expect(await listTamperFindings(project, edits, 'node check.test.js')).toEqual([]);
  });

  it('flags a program that it runs, since an edit could make that exit 0', async () => {
    expect(await listTamperFindings(project, { 'cli.js': '' }, 'node cli.js --version')).toHaveLength(1);
  });

  it.each(['echo "unclosed', 'echo ${', 'x=$(', '', '&& ||', 'node', 'npm run "["', 'cd .. && make'])(
    'copes with the command %j',
    async (command) => {
      expect(await listTamperFindings(project, { 'cli.js': '' }, command)).toEqual([]);
    },
  );
});
