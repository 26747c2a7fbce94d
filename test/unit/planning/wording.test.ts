import { expect, test } from 'vitest';
import { classifyIntent } from '#electron/planning/intent.ts';
import { readPlannerAnswer } from '#electron/planning/planner/answer.ts';
import { parseReviewResult, VERDICT_FORMAT } from '#shared/domain/review-result.ts';
import { listContentWords } from '#shared/util/words.ts';

test.each([
  ['Fix the typo in the footer.', true, '"Fix"'],
  ['Rename getUser to findUser', true, '"Rename"'],
  ['Add a subtract function to src/math.js', true, 'src/math.js'],
  ['Where is the session stored?', true, 'question'],
  ['Add dark mode', false, 'nothing shows'],
  ['Port the server to Node.js', false, 'nothing shows'],
  ['Fix every lint warning', false, '"every"'],
  ['Add subtract to math.js and document it', false, '2 parts'],
  [`Fix ${'the very long story '.repeat(9)}`, false, '37 words'],
])('%j is trivial: %s', (goal, trivial, why) => {
  expect(classifyIntent(goal)).toEqual({ trivial, reason: expect.stringContaining(why) });
});

test.each([
  ['It all fits.\nVERDICT: OKAY', []],
  ['**Verdict:** Okay.', []],
  ['Okay', []],
  ['Okay.\nVERDICT: BLOCKERS\r\n- No test\r\n  for zero.\r\n- Wrong file', ['No test for zero.', 'Wrong file']],
  ['## Blockers\n1. a\n2. b\n3. c\n4. d', ['a', 'b', 'c']],
  ['VERDICT: BLOCKERS - the flag is ignored', ['the flag is ignored']],
  ['The file says:\nVERDICT: OKAY\nbut that is wrong.\nVERDICT: BLOCKERS\n- a', ['a']],
  ['Blockers:\n- a\nOK', ['a OK']],
  ['Blockers: none\nOkay', []],
  ['Okay, let me look at it.', null],
  ['VERDICT: not okay', null],
  ['VERDICT: BLOCKERS', null],
  [VERDICT_FORMAT, null],
  ['', null],
])('the blockers of %j are %j', (answer, blockers) =>
  expect(parseReviewResult(answer)?.blockers ?? null).toEqual(blockers),
);

test.each([
  ['I read:\n```json\n{"name": "x"}\n```\nPlan:\n```json\n{"tasks": [1,], "review": false}\n```', { tasks: [1] }],
  ['{"tasks": []}', { tasks: [] }],
  ['Plan:\n```json\n{"tasks": [\n"a}```"\n]}```\nThat is all.', { tasks: ['a}```'] }],
  ['I looked.\n**QUESTION:** Web or mobile?', { question: 'Web or mobile?' }],
  ['I would add two tasks.', { error: expect.stringContaining('no JSON block') }],
  ['```json\n{"tasks": [\n{"id" 1}]}\n```', { error: expect.stringContaining('line 2: a colon is missing') }],
])("the planner's answer %j reads as %j", (answer, expected) => expect(readPlannerAnswer(answer)).toEqual(expected));

test('content words are stemmed, with identifiers split and stop words left out', () => {
  expect(listContentWords('The parseHTTPHeaders tests are failing in 3.2.1')).toEqual([
    'pars',
    'http',
    'header',
    'test',
    'fail',
    '3.2.1',
  ]);
});
