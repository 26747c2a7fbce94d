import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinShellWords, splitShellWords } from '#shared/util/shell-words.ts';

test.each([
  [`code --wait 'a b' "c \\"d\\""`, ['code', '--wait', 'a b', 'c "d"']],
  ['a;b $HOME "${X}" *.ts #1', ['a;b', '$HOME', '${X}', '*.ts', '#1']],
  ["code 'a", null],
  ['code \\', null],
])('%s splits into %j', (text, words) => expect(splitShellWords(text)).toEqual(words));

test('splitting reverses joining', () => {
  const property = fc.property(fc.array(fc.string()), (words) => {
    expect(splitShellWords(joinShellWords(words))).toEqual(words);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
