import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readJunit } from '#electron/gates/junit.ts';
import { makeTempDirectory, writeFiles } from '#test/support/repository.ts';

function readReport(xml: string | Buffer) {
  const directory = makeTempDirectory();
  writeFiles(directory, { 'junit.xml': xml });
  return readJunit(join(directory, 'junit.xml'));
}

const REPORT = `<?xml version="1.0" encoding="utf-8"?>
<testsuites><testsuite name="pytest">
  <testcase classname="tests.test_a" name="passes"><system-out>&lt;failure/&gt;</system-out></testcase>
  <testcase classname="tests.test_a" name="fails[é &amp; &#60;]"><failure><![CDATA[<testcase> & more]]></failure></testcase>
  <testcase classname="tests.test_a" name="breaks"><error message="boom"/></testcase>
  <testcase classname="tests.test_a" name="waits"><skipped/></testcase>
</testsuite></testsuites>`;

describe('JUnit reports', () => {
  it.each([
    ['plain', REPORT],
    ['with a byte-order mark and CRLF', `\uFEFF${REPORT.replaceAll('\n', '\r\n')}`],
    ['in UTF-16', Buffer.from(`\uFEFF${REPORT}`, 'utf16le')],
    ['with one suite at the top', REPORT.replace(/<\/?testsuites>/g, '')],
  ])('names failures and errors in a report %s', async (_, xml) => {
    expect(await readReport(xml)).toEqual(['tests.test_a > fails[é & <]', 'tests.test_a > breaks']);
  });

  it('reads what Node’s own runner writes', async () => {
    const cwd = makeTempDirectory();
    writeFiles(cwd, {
      'a.test.mjs': `import { describe, it } from 'node:test';
        for (const name of ['one', 'two']) describe(name, () => it('works', () => { if (name === 'two') throw new Error('<no>'); }));
        it('later', { todo: true }, () => { throw new Error('expected'); });`,
    });
    const { stdout } = spawnSync(process.execPath, ['--test', '--test-reporter=junit'], { cwd });
    expect(await readReport(stdout)).toEqual(['two > works']);
  });

  it('distinguishes tests with the same name', async () => {
    const xml = '<testsuite><testcase name="a"/><testcase name="a"><failure/></testcase></testsuite>';
    expect(await readReport(xml)).toEqual(['a (2)']);
  });

  it('reads a report with thousands of escaped names', async () => {
    const cases = Array.from(
      { length: 3000 },
      (_, n) => `<testcase name="a &gt; &quot;${n}&quot;"><failure/></testcase>`,
    );
    expect((await readReport(`<testsuite>${cases.join('')}</testsuite>`))?.at(-1)).toBe('a > "2999"');
  });

  it.each(['', 'ok', '<html/>', REPORT.slice(0, 300)])('returns no result for %j', async (xml) => {
    expect(await readReport(xml)).toBeNull();
  });

  it('returns no result for a missing file', async () => {
    expect(await readJunit(join(makeTempDirectory(), 'none.xml'))).toBeNull();
  });
});
