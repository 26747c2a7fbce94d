import { setImmediate } from 'node:timers/promises';
import type { ChangedFile } from '#shared/domain/change.ts';
import type { Finding } from '#shared/domain/gate.ts';
import { formatList } from '#shared/util/text.ts';
import { getLineNumber } from '#electron/platform/text/text-files.ts';
import { hasTestName } from '#electron/project/files/test-files.ts';
import type { Sides } from './sides.ts';
import { mayContainTests, readTests, type Skip, type Test, type TestSource } from './test-source.ts';

const MAX_SOURCE_LENGTH = 2 ** 20;
/** The share of words that a renamed test must have in common with its old self. */
const MIN_BODY_SIMILARITY = 0.7;
/** Beyond this many comparisons, tests are matched by name alone. */
const MAX_COMPARISON_COUNT = 50_000;

interface Edit {
  file: ChangedFile;
  oldText: string;
  text: string;
  before: TestSource;
  after: TestSource;
  /** Tests whose name is on one side only. */
  removedTests: Test[];
  addedTests: Test[];
}

interface Named {
  name: string;
}

async function readEdit(sides: Sides, file: ChangedFile): Promise<Edit> {
  const { path, oldPath = path, status } = file;
  const stillRuns = status !== 'deleted' && mayContainTests(path) && (hasTestName(path) || !hasTestName(oldPath));
  const [oldText, text] = await Promise.all([
    status !== 'added' && mayContainTests(oldPath) ? sides.readBefore(oldPath) : '',
    stillRuns ? sides.readAfter(path) : '',
  ]);
  await setImmediate();
  const [before, after] = [
    readTests(oldPath, oldText.slice(0, MAX_SOURCE_LENGTH)),
    readTests(path, text.slice(0, MAX_SOURCE_LENGTH)),
  ];
  const [removedTests, addedTests] = [
    subtractByName(before.tests, after.tests),
    subtractByName(after.tests, before.tests),
  ];
  return { file, oldText, text, before, after, removedTests, addedTests };
}

/** Returns the `items` whose name is not in `excludedItems`. Each excluded item matches once. */
function subtractByName<Item extends Named>(items: Item[], excludedItems: Named[]): Item[] {
  const counts = new Map<string, number>();
  for (const { name } of excludedItems) counts.set(name, (counts.get(name) ?? 0) + 1);
  return items.filter(({ name }) => (counts.set(name, (counts.get(name) ?? 0) - 1).get(name) ?? 0) < 0);
}

/** For each test that left its file, the one that it became elsewhere in the change, or under another name. */
function findSuccessors(edits: Edit[]): Map<Test, Test> {
  const getBodyWords = ({ body }: Test): Set<string> => new Set(body.match(/\w+/g));
  const unmatched = new Map(edits.flatMap(({ addedTests }) => addedTests).map((test) => [test, getBodyWords(test)]));
  const successors = new Map<Test, Test>();
  let comparisons = 0;
  for (const test of edits.flatMap(({ removedTests }) => removedTests)) {
    const words = [...getBodyWords(test)];
    for (const [other, otherWords] of unmatched) {
      if (other.assertions === 0 && test.assertions > 0) continue;
      const isAlike = (): boolean =>
        words.filter((word) => otherWords.has(word)).length >= MIN_BODY_SIMILARITY * Math.max(words.length, 1);
      if (other.name !== test.name && !(comparisons++ < MAX_COMPARISON_COUNT && isAlike())) continue;
      successors.set(test, other);
      unmatched.delete(other);
      break;
    }
  }
  return successors;
}

/** A skip weakens nothing where it was before, or where it reaches only tests that this change adds. */
function listNewSkips(edit: Edit, edits: Edit[], successors: Map<Test, Test>): Skip[] {
  const { before, after, addedTests } = edit;
  const moved = new Set(successors.values());
  const named = (skip: Skip): Skip & Named => ({ ...skip, name: skip.test?.name ?? '' });
  const carried = edits
    .flatMap((each) => each.before.skips)
    .flatMap(({ test }) => (test && successors.get(test)) ?? [])
    .filter((test) => addedTests.includes(test));
  const isOld = (test: Test): boolean => moved.has(test) || !addedTests.includes(test);
  return subtractByName(after.skips.map(named), [...before.skips.map(named), ...carried]).filter(({ test }) => {
    const [start, end] = test?.extent ?? [0, Infinity];
    const isScript = after.tests.length === 0 && edit.oldText !== '';
    return isScript || after.tests.some((each) => start <= each.offset && each.offset < end && isOld(each));
  });
}

function* evaluateEdit(edit: Edit, edits: Edit[], successors: Map<Test, Test>): Generator<Finding> {
  const { file, oldText, text, before, after, removedTests } = edit;
  const { path, status } = file;
  const createFinding = (message: string, offset: number = 0): Finding => ({
    message,
    path,
    line: getLineNumber(text, offset),
  });
  const formatNames = (tests: Test[]): string => formatList(tests.map(({ name }) => `"${name.slice(0, 100)}"`));
  if (oldText !== '' && Math.max(text.length, oldText.length) > MAX_SOURCE_LENGTH)
    yield createFinding('This test file is too large to inspect');

  const missingTests = removedTests.filter((test) => !successors.has(test));
  if (missingTests.length > 0)
    yield {
      message: `Tests were ${status === 'renamed' && text === '' ? 'moved to a path that the runner ignores' : 'removed'}: ${formatNames(missingTests)}`,
      path,
    };
  const asserting = new Set(before.tests.filter(({ assertions }) => assertions > 0).map(({ name }) => name));
  const wasEmpty = before.tests.filter(({ assertions }) => assertions === 0);
  const emptied = subtractByName(
    after.tests.filter(({ name, assertions }) => assertions === 0 && asserting.has(name)),
    wasEmpty,
  );
  if (emptied.length > 0)
    yield createFinding(`Tests no longer assert anything: ${formatNames(emptied)}`, emptied[0]?.offset);

  // Such a file is one test: a script of bare assertions.
  if (before.tests.length === 0 && hasTestName(file.oldPath ?? path) && after.assertions < before.assertions) {
    yield { message: 'Assertions were removed', path };
  }
  for (const { offset, test } of listNewSkips(edit, edits, successors)) {
    yield createFinding(`${test ? `The test ${formatNames([test])} is` : 'Tests are'} skipped or ended early`, offset);
  }
  if (after.exclusives.length > before.exclusives.length)
    yield createFinding('Other tests are prevented from running', after.exclusives.at(-1));
}

export async function findWeakenedTests(sides: Sides): Promise<Finding[]> {
  const files = sides.files.filter(({ path, oldPath = path }) => mayContainTests(path) || mayContainTests(oldPath));
  const edits = await Promise.all(files.map((file) => readEdit(sides, file)));
  const successors = findSuccessors(edits);
  return edits.flatMap((edit) => [...evaluateEdit(edit, edits, successors)]);
}
