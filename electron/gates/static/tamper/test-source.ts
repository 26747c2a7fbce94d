import { isTestFile } from '#electron/project/files/test-files.ts';

interface Language {
  files: RegExp;
  /** Comments, in a group, and literals. Both are blanked before reading, so that a test inside one does not count. */
  inert: RegExp;
  /** Its one group is the test's name. */
  test: RegExp;
  assertion: RegExp;
  /** Turns off the test that it belongs to. */
  skip: RegExp;
  /** Turns off a group of tests, or the rest of the file. */
  groupSkip: RegExp;
  /** Reaches the tests of other files too, so it counts in a new file. */
  exclusive: RegExp;
}

const combinePatterns = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), 'gm');

/** An unclosed string ends with its line, so that no input makes the search start over again and again. */
const STRING = /(?:"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\[^])*'?)/;
const TEMPLATE = /`(?:[^`\\]|\\[^])*`?/;
const JS_PATTERN = /\/(?<=[(,=:[!&|?]\s{0,40}\/)(?![/*])(?:[^/\\\n[]|\\.|\[(?:[^[\]\\\n]|\\.){0,99}\[?\]){1,500}\//;
/** Go's build tags look like comments. */
const C_COMMENT = /(\/\/(?! ?(?:go:|\+)build).*|\/\*[^]*?(?:\*\/|(?![^])))/;

const buildParenthesesPattern = (depth: number): string =>
  `\\((?:[^()]${depth > 0 ? `|${buildParenthesesPattern(depth - 1)}` : ''})*\\)`;
/** Such as `.skip`, or `.each<Row>([…])`. */
const JS_MODIFIER = `\\.(?!describe|step|use|extend|before|after)\\w+(?:<[^\\n]{0,200}?>)?(?:${buildParenthesesPattern(6)}|\`[^\`]*\`)?`;

const LANGUAGES: Language[] = [
  {
    files: /\.[cm]?[jt]sx?$/,
    inert: combinePatterns(C_COMMENT, STRING, TEMPLATE, JS_PATTERN),
    test: new RegExp(
      `(?<![\\w.$])(?:t\\.|Deno\\.)?[xf]?(?:it|test|specify)(?:${JS_MODIFIER})*\\s*\\(\\s*['"\`](\0*)`,
      'dg',
    ),
    assertion: /\b(?:assert|expect|should|throw\b|t\.(?!test|skip|todo)\w+\()/gi,
    skip: /(?<![\w.$])(?:(?:it|test|context|ctx|t|this)(?:\.\w+)*\.(?:skip|skipIf|runIf|todo|fixme|fails?|failing)\b|x(?:it|test)\s*\()|['"`],\s*\{[^{}]{0,200}\b(?:skip|todo|expectFailure)\s*:(?!\s*false)|(?:=>|\bfunction\s*\(\w*\))\s*\{\s*return\s*(?:;|$)/gm,
    groupSkip:
      /(?<![\w.$])(?:(?:describe|suite)(?:\.\w+)*\.(?:skip|skipIf|runIf|todo)\b|xdescribe\s*\(|process\.exit\(0?\))/g,
    exclusive:
      /(?<![\w.$])(?:(?:it|test|describe|suite|context)(?:\.\w+)*\.only\b|f(?:it|describe)\s*\(\s*['"`])|['"`],\s*\{\s*only\s*:\s*true/g,
  },
  {
    files: /\.py$/,
    inert: combinePatterns(/("""[^]*?"""|'''[^]*?'''|#.*)/, STRING),
    test: /^(?:[ \t]*(?:async )?def (?=test)|class (?=Test))(\w+)/dgm,
    assertion: /\b(?:assert|raises\b|raise\b|fail\()/g,
    skip: /\b(?:mark\.(?:skip|skipif|xfail)|pytest\.(?:skip|xfail|importorskip)|unittest\.(?:skip\w*|expectedFailure)|skipTest|SkipTest)\b|@skip|def test\w*\(.*:\s*return\b/g,
    groupSkip: /\b__test__\s*=\s*False|\bsys\.exit\(0?\)/g,
    exclusive: /\b(?:os\._exit|pytest\.exit)\(/g,
  },
  {
    files: /_test\.go$/,
    inert: combinePatterns(C_COMMENT, STRING, /`[^`]*`/),
    test: /^func (?:\([^)]*\) )?((?:Test|Fuzz|Example)\w*)\(/dgm,
    assertion: /\b(?:\w+\.(?:Error|Fatal|Fail)\w*\(|assert\w*[.(]|require\.|\w+\(t,)/g,
    skip: /\b\w+\.Skip(?:f|Now)?\(|testing\.T\) \{\s*return\b/g,
    groupSkip: /^\/\/ ?(?:go:|\+)build\b/gm,
    exclusive: /\bos\.Exit\(0\)|^func TestMain\((?![^]*\.Run\(\))/gm,
  },
  {
    files: /\.rs$/,
    inert: combinePatterns(C_COMMENT, /r#"[^]*?"#|"(?:[^"\\]|\\[^])*"?|'\\?.'/),
    test: /\bfn (?<=#\[(?:\w+::)?(?:test|rstest)\b[^\]]*\](?:\s*#\[[^\]]*\])*\s*(?:pub )?(?:async )?fn )(\w+)/dg,
    assertion: /\b(?:assert\w*!|panic!|unwrap\w*\(|expect\w*\()|\?;/g,
    skip: /#\[(?:ignore\b|should_panic\b|cfg_attr\([^\]]*\bignore\b)/g,
    groupSkip: /#!?\[cfg\((?:any\(\)|false|all\(test,)/g,
    exclusive: /#!\[cfg\(not\(test\)\)\]/g,
  },
];

export interface Test {
  name: string;
  /** From after its name up to the next test. */
  body: string;
  assertions: number;
  offset: number;
  /** From its decorators to the end of its block. */
  extent: [start: number, end: number];
}

export interface Skip {
  offset: number;
  /** Absent where it reaches further than one test. */
  test?: Test;
}

export interface TestSource {
  tests: Test[];
  assertions: number;
  skips: Skip[];
  /** Offsets in the text. */
  exclusives: number[];
}

/** Rust keeps unit tests beside the code that they test. */
function findLanguage(path: string): Language | undefined {
  return isTestFile(path) || path.endsWith('.rs') ? LANGUAGES.find(({ files }) => files.test(path)) : undefined;
}

/** Paths that runners do not search. Go also skips names that start with an underscore or a dot. */
const UNDISCOVERED_PATH = /(^|\/)((\.[^/]+|node_modules|testdata|fixtures?|__fixtures__)\/|[_.].*_test\.go$)/;

export function mayContainTests(path: string): boolean {
  return findLanguage(path) !== undefined && !UNDISCOVERED_PATH.test(path);
}

/** Of the same length. A literal keeps its quotes. */
function blankText(part: string, comment?: string): string {
  if (comment !== undefined) return comment.replace(/./g, ' ');
  return part.length > 2 ? part.slice(0, 1) + '\0'.repeat(part.length - 2) + part.slice(-1) : part;
}

const DECORATORS = /(?:^[ \t]*(?:@|#\[).*\r?\n(?:[ \t]+(?![ \t@#]|def |async |fn ).*\r?\n|[ \t]*\)\]?\r?\n){0,40})+/gm;

/** Goes by indentation, which is all that the four languages have in common. */
function createExtentFinder(code: string): (offset: number) => Test['extent'] {
  const decorated = new Map([...code.matchAll(DECORATORS)].map(({ 0: lines, index }) => [index + lines.length, index]));
  let extent: Test['extent'] = [0, 0];
  let lineEnd = -1;
  // Offsets come in order, and a minified file has them all on one line.
  return (offset) => {
    if (offset < lineEnd) return extent;
    const line = code.lastIndexOf('\n', offset) + 1;
    lineEnd = code.indexOf('\n', offset) + 1 || code.length;
    const indent = /^[ \t]*/.exec(code.slice(line, lineEnd))?.[0].length ?? 0;
    const nextStatement = new RegExp(`\\n[ \\t]{0,${indent}}[^\\s)}\\]]`, 'g');
    nextStatement.lastIndex = offset;
    return (extent = [decorated.get(line) ?? line, nextStatement.exec(code)?.index ?? code.length]);
  };
}

export function readTests(path: string, text: string): TestSource {
  const language = findLanguage(path);
  if (!language) return { tests: [], assertions: 0, skips: [], exclusives: [] };
  const code = text.replace(language.inert, blankText);
  const listMatches = (pattern: RegExp): RegExpExecArray[] => [...code.matchAll(pattern)];
  const countAssertions = (part: string): number => part.match(language.assertion)?.length ?? 0;
  const uncommented = text.replace(language.inert, (part, comment?: string) =>
    comment ? blankText(part, comment) : part,
  );
  const findExtent = createExtentFinder(code);
  const tests = listMatches(language.test).map((match, index, all): Test => {
    const [start, end] = [match.index + match[0].length, all[index + 1]?.index];
    return {
      name: text.slice(...(match.indices?.[1] ?? [0, 0])),
      body: uncommented.slice(start, end),
      assertions: countAssertions(code.slice(start, end)),
      offset: match.index,
      extent: findExtent(match.index),
    };
  });
  const findEnclosingTest = (offset: number): Test | undefined =>
    tests.findLast(({ extent: [start, end] }) => start <= offset && offset < end);
  return {
    tests,
    assertions: countAssertions(code),
    skips: [
      ...listMatches(language.skip).map(({ index }) => ({ offset: index, test: findEnclosingTest(index) })),
      ...listMatches(language.groupSkip).map(({ index }) => ({ offset: index })),
    ],
    exclusives: listMatches(language.exclusive).map(({ index }) => index),
  };
}
