import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { matchError } from '#test/support/errors.ts';
import { UserError } from '#shared/util/errors.ts';
import { LIMITS } from '#shared/util/limits.ts';
import { parseBacklog, readBacklogFile } from '#electron/integrations/task-lists/backlog.ts';
import { parseJson, readJsonFile } from '#electron/platform/text/json.ts';
import { makeTempDirectory } from '#test/support/repository.ts';

function writeInputFile(name: string, content: string | Buffer) {
  const path = join(makeTempDirectory(), name);
  writeFileSync(path, content);
  return path;
}

const SAVED_AS: Record<string, (text: string) => string | Buffer> = {
  'UTF-8': (text) => text,
  'UTF-8 with a byte-order mark and CRLF': (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  'UTF-16 LE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'UTF-16 BE with CR': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r')}`, 'utf16le').swap16(),
};

describe.each(Object.entries(SAVED_AS))('saved as %s', (_, encode) => {
  const json = '{\n"goal": "Café // ```",\n"tasks": [1]\n}\n';
  test.each([
    ['plain', json],
    ['with comments and trailing commas', '// "Note\n{"goal": /* why */ "Café // ```", "tasks": [1,],}'],
    ['in a fence among prose', `Here it is:\n\n\`\`\`sh\nls\n\`\`\`\n\n\`\`\`json\n${json}\`\`\`\nEnjoy.`],
    ['in a bare fence', `~~~\n${json}~~~`],
  ])('JSON is read %s', async (_, text) => {
    expect(await readJsonFile(writeInputFile('plan.json', encode(text)))).toEqual({ goal: 'Café // ```', tasks: [1] });
  });

  const [a, b] = ['[UI] Fix the café menu', 'Add export, import; and sync'];
  test.each([
    ['a JSON list', 'b.json', `[{"id": 1, "description": "${a}"},\n{"id": "2", "description": "${b}"},]`],
    ['a JSON list of strings', 'b', JSON.stringify([a, b])],
    ['JSON lines', 'b.jsonl', `// Export\n{"number": 1, "title": "${a}"}\n\n{"number": 2, "title": "${b}"}\n`],
    [
      "GitHub's pages",
      'b.json',
      JSON.stringify([
        [{ id: 901, number: 1, title: a, body: null }],
        [
          { id: 902, number: 2, title: b },
          { number: 3, title: 'x', pull_request: {} },
        ],
      ]),
    ],
    [
      "Jira's JSON",
      'b.json',
      JSON.stringify({
        total: 2,
        issues: [a, b].map((summary, at) => ({
          id: '90',
          key: `${at + 1}`,
          fields: { summary, description: { type: 'doc' } },
        })),
      }),
    ],
    ["Jira's CSV", 'b.csv', `Summary,Issue key,Issue id,Labels,Labels\n${a},1,901,x,y\n"${b}",2,902,,\n`],
    [
      'a spreadsheet with titles and empty rows',
      'b.csv',
      `sep=;\nTitle;Our backlog\n;;\nID; TITLE ;Owner\n1;${a};\n;;\n\n2;"${b}";\n`,
    ],
    ['cells pasted from a spreadsheet', 'pasted', `Sprint 4\t\nsummary\tStatus\n${a}\tOpen\n${b}\tOpen`],
    ['CSV with a total', 'b.csv', `ID,Title,Points\n1,${a},2\n2,"${b}",3\nTotal,,5\n`],
    ['one column', 'b.csv', `Title\n${a}\n${b}\n`],
    ['CSV in a fence', 'b.txt', `\`\`\`csv\nid,description\n1,${a}\n2,"${b}"\n\`\`\`\n`],
    ['a Markdown table', 'b.md', `# Backlog\n\n| # | Task |\n|---|:--|\n| 1 | ${a} |\n| 2 | ${b} |\n\nThat is all.`],
    [
      'a Markdown checklist',
      'b.md',
      `# Backlog\n\nFor May:\n\n- [ ] ${a}\n- [x] Done\n  - long ago\n\n---\n## Later\n* Add export,\n  import; and sync\n\nThat is all.`,
    ],
    ['a numbered list', 'pasted', `To do:\n1. ${a}\n2) ${b}`],
    ['a task a line', 'b.txt', `\u001B[32m${a}\u001B[0m\n\n  ${b.replace(' ', '\u00A0')}  \n`],
  ])('a backlog is read from %s', async (_, name, text) => {
    expect(await readBacklogFile(writeInputFile(name, encode(text)))).toEqual([
      { id: '1', description: a },
      { id: '2', description: b },
    ]);
  });
});

test("an item's body and files are kept apart from its title", () => {
  expect(parseBacklog('Title,Description,Files\nA,"one\n""two""","src/*.{ts,css}, docs"', 'b.csv')).toEqual([
    { id: '1', description: 'A', details: 'one\n"two"', files: ['src/*.{ts,css}', 'docs'] },
  ]);
  expect(parseBacklog('- A\n  - one\n  - two\n- B', 'b.md')).toEqual([
    { id: '1', description: 'A', details: '- one\n  - two' },
    { id: '2', description: 'B' },
  ]);
});

test.each([
  ['an indented list', '# Later\n    - A\n      - one\n    - B', '- one'],
  ['tabs', '- A\n\t- one\n- B', '- one'],
  ['other bullets, and numbers from 7', 'To do:\n7. A\n\n   one\n• B', 'one'],
  ['a code block', '- A\n\n```\n- one\n```\n- B', '```\n- one\n```'],
])('a Markdown list with %s has each top-level item', (_, text, details) => {
  expect(parseBacklog(text, 'b.md')).toEqual([
    { id: '1', description: 'A', details },
    { id: '2', description: 'B' },
  ]);
});

test('a typed task is not taken for a header', () => {
  const lines = ['Show the author, title, and date of a post', 'Sort by date, then name', 'Summary'];
  expect(parseBacklog(lines.join('\n'), 'b.txt').map(({ description }) => description)).toEqual(lines);
});

test.each([
  ['{\n"a": 1\n"b": 2}', 'invalid_json', ['x, line 3:', 'comma']],
  ['Plan:\n```json\n{\n“a”: 1}\n```', 'invalid_json', ['x, line 4:', 'double quotes']],
  ['{"a": "C:\\work"}', 'invalid_json', ['line 1:', 'backslash']],
  ['{"a": [1', 'invalid_json', ['closing ]', 'at the end']],
  ['```json\n{}\n```\n```json\n{}\n```', 'multiple_json_blocks', ['line 4:']],
  ['{\n"__proto__": {"verify": "x"}}', 'json_forbidden_name', ['line 2:', '__proto__']],
  [' \n', 'empty_input', ['x ']],
  ['['.repeat(1e6), 'json_too_deep', ['64']],
])('bad JSON %# is rejected with its line and cause', (text, code, values) =>
  expect(() => parseJson(text, 'x')).toThrow(matchError(code, ...values)),
);

test.each([
  ['b.csv', 'Id,Title\n1,"a\nb"\n2,c, d\n', 'too_many_cells', ['line 4:']],
  ['b.csv', 'Id,Title\n1,a\n2,"b\n3,c\n', 'unclosed_quote', ['line 3:']],
  ['b.csv', 'Id,Title\n1,a\n\n1,b\n', 'invalid_item', ['line 4:', '"1"', 'line 2']],
  ['b.csv', 'Id,Title\n1,\n', 'invalid_item', ['line 2:', 'title']],
  ['b.csv', 'Who,What\nx,y\n', 'missing_header', ['line 1:']],
  ['b.csv', 'Id,Title\n', 'no_open_tasks', ['b.csv']],
  ['b.json', '[{"description": "a", "files": ["../x"]}]', 'invalid_item', ['item 1: "../x" in files must']],
  ['b.json', '{"message": "Not Found"}', 'no_task_list', ['b.json']],
  ['b.txt', 'x'.repeat(LIMITS.descriptionLength + 1), 'invalid_item', ['line 1:', '50000']],
  ['b.txt', 'x\n'.repeat(LIMITS.backlogItems + 1), 'input_too_large', ['100000']],
])('bad backlog %# is rejected with its location and cause', (name, text, code, values) => {
  expect(() => parseBacklog(text, name)).toThrow(matchError(code, ...values));
});

test('a file that is missing, huge or in another encoding is rejected with the cause', async () => {
  await expect(readJsonFile(join(makeTempDirectory(), 'none.json'))).rejects.toThrow(
    matchError('file_unreadable', 'none.json', 'not exist'),
  );
  await expect(readJsonFile(makeTempDirectory())).rejects.toThrow(matchError('file_unreadable', 'directory'));
  await expect(readBacklogFile(writeInputFile('b.csv', Buffer.from('Title\nCafé', 'latin1')))).rejects.toThrow(
    matchError('invalid_encoding', 'line 2:'),
  );
  const huge = writeInputFile('huge.json', '');
  truncateSync(huge, LIMITS.inputFileBytes * 2);
  await expect(readJsonFile(huge)).rejects.toThrow(matchError('input_too_large', '32 MiB'));
});

test('any JSON reads as JSON.parse reads it', () => {
  fc.assert(
    fc.property(fc.json(), (text) => {
      fc.pre(!text.includes('__proto__'));
      expect(parseJson(text, 'x')).toEqual(JSON.parse(text));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('any text gives items with distinct ids, or a UserError', () => {
  const chunk = fc.constantFrom(
    ...'Title id , ; | " [ ] { } : ``` - 1 2 # x [x] null'.split(' '),
    '\n',
    '\n',
    ' ',
    '\t',
  );
  const text = fc.array(chunk, { maxLength: 30, size: 'max' }).map((chunks) => chunks.join(''));
  fc.assert(
    fc.property(text, fc.constantFrom('b', 'b.csv', 'b.md', 'b.json'), (source, name) => {
      let ids: string[];
      try {
        ids = parseBacklog(source, name).map(({ id }) => id);
      } catch (error) {
        return error instanceof UserError;
      }
      return ids.length > 0 && new Set(ids).size === ids.length;
    }),
    { seed: 2, numRuns: 2000 },
  );
});
