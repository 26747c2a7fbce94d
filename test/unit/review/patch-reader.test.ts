import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { DIFF_LIMITS } from '#electron/queries/diff/limits.ts';
import { readPatch } from '#electron/queries/diff/patch-reader.ts';
import { containsLine, SLICE_ROWS, buildSlices } from '#renderer/features/task/review/diff/slices.ts';

const SEEDED = { seed: 20_270_105, numRuns: 200 };

/** Text that could be taken for part of a patch. */
const text = fc.oneof(
  fc.constantFrom('', 'diff --git a/x b/x', '@@ -1 +1 @@', '-- a/x', '++ b/x', '\\ No newline', '\r', '\u2028', '😀'),
  fc.string({ maxLength: 12 }),
);
const run = fc.record({
  mark: fc.constantFrom(' ', '-', '+'),
  texts: fc.array(text, { minLength: 1, maxLength: 60, size: 'medium' }),
});
const hunk = fc.record({
  oldStart: fc.nat(5_000),
  newStart: fc.nat(5_000),
  runs: fc.array(run, { minLength: 1, maxLength: 4 }),
});
const files = fc.array(fc.record({ hunks: fc.array(hunk, { maxLength: 3 }), endsBare: fc.boolean() }), {
  maxLength: 3,
});
const cuts = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 });

type File = typeof files extends fc.Arbitrary<(infer Each)[]> ? Each : never;

/** Each line of a file's hunks, with its number on the sides that have it. */
function numbered({ hunks }: File) {
  return hunks.flatMap(({ oldStart, newStart, runs }) => {
    let [oldLine, newLine] = [oldStart, newStart];
    const lines = runs.flatMap(({ mark, texts }) =>
      texts.map((each) => ({
        text: mark + each,
        old: mark === '+' ? null : oldLine++,
        new: mark === '-' ? null : newLine++,
      })),
    );
    return [{ text: `@@ -${oldStart},9 +${newStart},9 @@ name()`, old: null, new: null }, ...lines];
  });
}

function bodyOf(file: File) {
  const ending = file.endsBare && file.hunks.length > 0 ? ['\\ No newline at end of file'] : [];
  return [...numbered(file).map((line) => line.text), ...ending];
}

function patchOf(all: File[]) {
  const lines = all.flatMap((file) => ['diff --git a/f b/f', 'index 1..2', '--- a/f', '+++ b/f', ...bodyOf(file)]);
  return lines.map((line) => `${line}\n`).join('');
}

function* chunked(whole: string, sizes: number[]) {
  for (let at = 0, turn = 0; at < whole.length; turn++) yield whole.slice(at, (at += sizes[turn % sizes.length]!));
}

describe('the patch reader', () => {
  test('gives back every line and count, however the patch is split into chunks', async () => {
    const property = fc.asyncProperty(files, cuts, async (all, sizes) => {
      const { sections, lines } = await readPatch(chunked(patchOf(all), sizes));
      const count = (file: File, mark: string) => bodyOf(file).filter((line) => line[0] === mark).length;
      expect(lines).toEqual(all.flatMap(bodyOf));
      expect(sections.map(({ added, deleted }) => [added, deleted])).toEqual(
        all.map((file) => [count(file, '+'), count(file, '-')]),
      );
    });
    await fc.assert(property, SEEDED);
  });

  test('its outline alone puts each line in one slice, under the right numbers', async () => {
    const property = fc.asyncProperty(files, fc.boolean(), async (all, split) => {
      const { sections, lines } = await readPatch([patchOf(all)]);
      for (const [index, section] of sections.entries()) {
        const slices = buildSlices(section, split);
        const drawn = slices.flatMap((slice) =>
          slice.runs.flatMap(({ mark, from, count, oldLine, newLine }) =>
            Array.from({ length: count }, (_, offset) => ({
              slice,
              position: from + offset,
              old: ' -'.includes(mark) ? oldLine + offset : null,
              new: ' +'.includes(mark) ? newLine + offset : null,
            })),
          ),
        );
        const inOrder = drawn.toSorted((a, b) => a.position - b.position);
        expect(inOrder.map((line) => ({ text: lines[line.position], old: line.old, new: line.new }))).toEqual(
          numbered(all[index]!),
        );
        expect(
          drawn.every((line) => line.new === null || containsLine(line.slice, { side: 'new', line: line.new })),
        ).toBe(true);
        expect(slices.every(({ rows }) => rows <= 2 * SLICE_ROWS)).toBe(true);
      }
    });
    await fc.assert(property, SEEDED);
  });

  test('reads damaged input without failing, and the same whatever the chunks', async () => {
    const piece = fc.oneof(
      text,
      fc.constantFrom('\n', '\n@@', '\n+', '\ndiff --git a b\n', '\0'),
      fc.string({ unit: 'binary' }),
    );
    const property = fc.asyncProperty(fc.array(piece, { size: 'medium' }), cuts, async (pieces, sizes) => {
      const whole = await readPatch([pieces.join('')]);
      expect(await readPatch(chunked(pieces.join(''), sizes))).toEqual(whole);
      expect(whole.sections.every(({ firstLine }) => firstLine <= whole.lines.length)).toBe(true);
    });
    await fc.assert(property, SEEDED);
  });

  test('retains only the start of a huge line, and continues after it', async () => {
    const huge = Array.from({ length: 200 }, () => 'x'.repeat(100_000));
    const { lines } = await readPatch(['diff --git a/f b/f\n@@ -0,0 +1,2 @@\n+', ...huge, '\n+after\n']);
    expect(lines.slice(1)).toEqual(['+'.padEnd(DIFF_LIMITS.retainedLineLength, 'x'), '+after']);
  });

  test('a file with more lines than can be shown is counted, and the next one is still shown', async () => {
    const start = 'diff --git a/f b/f\n@@ -0,0 +1 @@\n';
    const { sections, lines } = await readPatch([start, '+\n'.repeat(DIFF_LIMITS.lines + 1), start, '+small\n']);
    expect(sections).toMatchObject([
      { content: 'too_large', added: DIFF_LIMITS.lines + 1, outline: '' },
      { content: 'text', firstLine: 0 },
    ]);
    expect(lines).toEqual(['@@ -0,0 +1 @@', '+small']);
  });
});
