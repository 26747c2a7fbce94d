import { readTextFile } from '#electron/platform/text/text-files.ts';

/** The parser's form of an element, with children in their order: `{ tag: children, ':@': attributes }`. */
type Element = Record<string, Element[] | undefined> & { ':@'?: Record<string, string | undefined> };

interface TestCase {
  name: string;
  failed: boolean;
}

function* listTestCases(elements: Element[], suites: string[]): Generator<TestCase> {
  for (const { ':@': attributes, testsuites, testsuite, testcase } of elements) {
    const { name = '', classname = '', file = '' } = attributes ?? {};
    if (testsuites) yield* listTestCases(testsuites, suites);
    if (testsuite) yield* listTestCases(testsuite, [...suites, name]);
    if (!testcase) continue;
    // Node's runner calls every class "test", and tells tests apart by their suites.
    const location = classname && classname !== 'test' ? [classname] : suites;
    // A test that is expected to fail is reported as skipped, with its failure.
    const failed = testcase.some((child) => child.failure ?? child.error) && !testcase.some((child) => child.skipped);
    yield { name: [...new Set([...location, name || file])].filter(Boolean).join(' > '), failed };
  }
}

/**
 * The failing tests; null when there is no whole report.
 * Tests of one name are numbered, so that a second failure of it is new.
 */
export async function readJunit(path: string): Promise<string[] | null> {
  const { XMLParser } = await import('fast-xml-parser');
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: '',
    htmlEntities: true,
    stopNodes: ['*.failure', '*.error', '*.system-out', '*.system-err'],
  });
  const document = await readTextFile(path)
    .then((xml): Element[] => parser.parse(xml, true))
    .catch(() => []);
  if (!document.some(({ testsuites, testsuite }) => testsuites ?? testsuite)) return null;
  const seen = new Map<string, number>();
  return [...listTestCases(document, [])].flatMap(({ name, failed }) => {
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    return failed ? [count > 1 ? `${name} (${count})` : name] : [];
  });
}
