import { generateKeyPairSync } from 'node:crypto';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readDiff, type Diff } from '#electron/queries/diff/file-diffs.ts';
import { readImageDataUrl } from '#electron/queries/diff/images.ts';
import { DIFF_LIMITS } from '#electron/queries/diff/limits.ts';
import { readMaskedLines } from '#electron/queries/diff/masked-lines.ts';
import { streamPatchText } from '#electron/queries/diff/patch-text.ts';
import { makeChange, type Tree } from '#test/support/changes.ts';
import { TOKEN } from '#test/support/fake-secrets.ts';
import { PNG } from '#test/support/media.ts';
import { commitFiles, runGit, makeRepository, makeTempDirectory, writeFiles } from '#test/support/repository.ts';
import { matchError } from '#test/support/errors.ts';

async function createDiff(before: Tree, edits: Tree) {
  const { root, change } = await makeChange(before, edits);
  return { root, change, ...(await readDiff(root, change)) };
}

function groupLinesByPath({ files, lines }: Diff) {
  const entries = files.map(({ path, firstLine }, index) => [
    path,
    lines.slice(firstLine, files[index + 1]?.firstLine),
  ]);
  return Object.fromEntries(entries);
}

async function readPatchText(diff: Diff) {
  let text = '';
  for await (const piece of streamPatchText(diff)) text += piece;
  return text;
}

const TEN_LINES = Array.from({ length: 10 }, (_, index) => `line ${index} of a file\n`).join('');
const ODD_NAMES = [
  '-rf',
  '=1+1',
  'a b.txt',
  'new\nline',
  '"quoted"',
  '<img src=x>',
  '$(id)',
  'né.txt',
  ':(glob)*',
  'diff --git a',
];

test('each file gets its own lines, whatever its name', async () => {
  const diff = await createDiff(
    { keep: '' },
    Object.fromEntries(ODD_NAMES.map((name) => [name, `${JSON.stringify(name)}\n`])),
  );
  expect(groupLinesByPath(diff)).toEqual(
    Object.fromEntries(ODD_NAMES.map((name) => [name, ['@@ -0,0 +1 @@', `+${JSON.stringify(name)}`]])),
  );
});

test('renames, links, empty, binary and image files are distinguished', async () => {
  const { files, root } = await createDiff(
    { 'from.txt': TEN_LINES, becomes: 'a file\n', gone: 'bye\n' },
    {
      'from.txt': null,
      'to.txt': TEN_LINES,
      becomes: { link: '../elsewhere' },
      gone: null,
      empty: '',
      'data.bin': Buffer.alloc(20_000),
      'logo.png': PNG,
      'script.sh': `# one \0 does not hide a script\n${TEN_LINES}`,
    },
  );
  expect(files.map(({ path, status, kind, added, deleted }) => [path, status, kind, added, deleted])).toEqual([
    ['becomes', 'modified', 'symlink', 1, 1],
    ['data.bin', 'added', 'binary', 0, 0],
    ['empty', 'added', 'text', 0, 0],
    ['gone', 'deleted', 'text', 0, 1],
    ['logo.png', 'added', 'image', 0, 0],
    ['script.sh', 'added', 'text', 11, 0],
    ['to.txt', 'renamed', 'text', 0, 0],
  ]);
  expect(await readImageDataUrl(root, files[4], 'new')).toBe(`data:image/png;base64,${PNG.toString('base64')}`);
  await expect(readImageDataUrl(root, files[4], 'old')).rejects.toThrow(matchError('image_not_found', 'old'));
  await expect(readImageDataUrl(root, files[5], 'new')).rejects.toThrow(matchError('image_not_found', 'new'));
});

test('no attribute or setting of the repository hides a change', async () => {
  const root = makeRepository({ '.gitattributes': '*.js -diff\n', 'a.js': 'one\n\ntwo\n', 'run.sh': 'true\n' });
  const base = runGit(root, 'rev-parse', 'HEAD');
  for (const setting of ['diff.suppressBlankEmpty', 'diff.noprefix']) runGit(root, 'config', setting, 'true');
  runGit(root, 'config', 'color.ui', 'always');
  runGit(root, 'config', 'diff.submodule', 'log');
  chmodSync(join(root, 'run.sh'), 0o755);
  commitFiles(root, { 'a.js': 'one\n\nthree\n' });
  runGit(root, 'update-index', '--add', '--cacheinfo', `160000,${base},vendor`);
  runGit(root, 'commit', '-q', '-m', 'Add a submodule');
  const diff = await readDiff(root, { base, head: runGit(root, 'rev-parse', 'HEAD') });
  expect(groupLinesByPath(diff)).toEqual({
    'a.js': ['@@ -1,3 +1,3 @@', ' one', ' ', '-two', '+three'],
    'run.sh': [],
    vendor: ['@@ -0,0 +1 @@', `+Subproject commit ${base}`],
  });
});

test('a file past the limit is listed with its size, and the others are shown', async () => {
  const diff = await createDiff(
    { keep: '' },
    { a: 'first\n', huge: Buffer.alloc(DIFF_LIMITS.fileBytes + 1, 'x'), z: 'last\n' },
  );
  expect(diff.files[1]).toMatchObject({ kind: 'too_large', newBytes: DIFF_LIMITS.fileBytes + 1 });
  expect(groupLinesByPath(diff)).toEqual({ a: ['@@ -0,0 +1 @@', '+first'], huge: [], z: ['@@ -0,0 +1 @@', '+last'] });
});

test('secrets are masked on removed lines, across pages and where a long line is truncated', async () => {
  const key = generateKeyPairSync('ec', { namedCurve: 'P-521' }).privateKey.export({ type: 'pkcs8', format: 'pem' });
  const straddling = `${'x'.repeat(DIFF_LIMITS.shownLineLength - 20)} ${TOKEN}\n`;
  const diff = await createDiff(
    { old: `token = ${TOKEN}\n` },
    { 'key.pem': key, long: straddling.repeat(2), old: 'fixed\n' },
  );
  const oneAtATime = await Promise.all(diff.lines.map((_, line) => readMaskedLines(diff.lines, line, line + 1)));
  for (const shown of [oneAtATime.join('\n'), await readPatchText(diff)]) {
    expect(shown).toContain('+fixed');
    expect(shown).not.toContain(TOKEN.slice(0, 12));
    expect(shown).not.toContain(String(key).split('\n')[2]);
  }
});

test('git applies the text of a change and gets the same tree', async () => {
  const before = { 'from.txt': TEN_LINES, 'crlf.txt': 'a\r\nb\r\n', gone: 'bye\n', becomes: 'a file\n' };
  const odd = Object.fromEntries([...ODD_NAMES, 'bell\u0007'].map((name) => [name, `${name}\nno end`]));
  const edits = { 'from.txt': null, 'to é.txt': `${TEN_LINES}more\n`, 'crlf.txt': 'a\r\nc\r\n', gone: null, empty: '' };
  const diff = await createDiff(before, { ...edits, ...odd, becomes: { link: 'elsewhere' } });
  const directory = makeTempDirectory();
  writeFiles(directory, { patch: await readPatchText(diff) });
  runGit(diff.root, 'read-tree', diff.change.base);
  runGit(diff.root, 'apply', '--cached', join(directory, 'patch'));
  expect(runGit(diff.root, 'write-tree')).toBe(runGit(diff.root, 'rev-parse', `${diff.change.head}^{tree}`));
});
