import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createFileMatcher } from '#shared/util/globs.ts';
import { findOverlappingGlobs } from '#shared/util/glob-overlap.ts';

test.each([
  [['src'], 'src/a/b.ts', true],
  [['./src/'], 'src/a.ts', true],
  [['src'], 'src2/a.ts', false],
  [['.'], 'a/b', true],
  [['src/*'], 'src/a/b.ts', false],
  [['src/**'], 'src/.env', true],
  [['src/**'], 'src/line\nbreak/x', true],
  [['*.md'], 'docs/a.md', false],
  [['src/*.{ts,tsx}'], 'src/a.tsx', true],
  [['app/[id]/page.tsx'], 'app/[id]/page.tsx', true],
  [['app/(shop)/[...slug]/**'], 'app/(shop)/[...slug]/page.tsx', true],
  [['app/[id]'], 'app/[id]/page.tsx', true],
  [['c++/a (1).txt'], 'c++/a (1).txt', true],
  [['src/**', '!src/vendor'], 'src/vendor/a.ts', false],
  [['src/**', '!src/vendor'], 'README.md', false],
  [['!(docs)/*.ts'], 'src/a.ts', true],
  [['!(docs)/*.ts'], 'docs/a.ts', false],
  [['!(docs)/*.ts'], 'README.md', false],
  [['!docs'], 'src/a.ts', true],
  [[], 'a', false],
])('%j covers %j: %s', (globs, path, expected) => expect(createFileMatcher(globs)(path)).toBe(expected));

test.each([
  ['src/a.ts', 'src/a.ts', true],
  ['src', 'src/a.ts', true],
  ['src/**', '**/*.test.ts', true],
  ['src/a*.ts', 'src/*b.ts', true],
  ['lib.d', 'lib.d/x.conf', true],
  ['{src,lib}/a.ts', 'lib/**', true],
  ['app/[id]/page.tsx', 'app/*/page.tsx', true],
  ['src/a.ts', 'src/b.ts', false],
  ['src', 'src2', false],
  ['src/a.ts', '**/*.md', false],
  ['src/**/*.ts', 'src/**/*.css', false],
  ['src/*.ts', 'src/deep/*.ts', false],
  ['app/[id]/page.tsx', 'app/about/page.tsx', false],
])('%j and %j overlap: %s', (a, b, expected) => {
  expect(findOverlappingGlobs(['other/x.txt', a], [b])).toEqual(expected ? [a, b] : null);
  expect(findOverlappingGlobs([b], [a])).toEqual(expected ? [b, a] : null);
});

test('globs that cover a common path are always found to overlap', () => {
  const names = ['a', 'b', 'ab', '(a)', '[a]'];
  const folders = ['', ...names.flatMap((one) => [`${one}/`, ...names.map((two) => `${one}/${two}/`)])];
  const paths = folders.flatMap((directory) => ['a', 'b', 'a.ts', 'ab.ts', 'b.md'].map((file) => directory + file));
  const segment = fc.constantFrom(
    ...names,
    '*',
    '**',
    '?',
    'a*',
    '*b',
    '*.ts',
    'a.ts',
    '{a,b}',
    '[ab]',
    '@(a|ab)',
    '!(a)',
  );
  const glob = fc.array(segment, { minLength: 1, maxLength: 3 }).map((segments) => segments.join('/'));
  fc.assert(
    fc.property(glob, glob, (a, b) => {
      const common = paths.filter(createFileMatcher([a])).find(createFileMatcher([b]));
      expect(common !== undefined && findOverlappingGlobs([a], [b]) === null, `both cover ${common}`).toBe(false);
    }),
    { seed: 2, numRuns: 2000 },
  );
});
