import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { removeShellWrapper } from '#electron/agents/codex/stream.ts';
import { classifyFailure } from '#electron/agents/failure.ts';
import { decidePermission, describeAction, type Action } from '#electron/agents/permissions.ts';
import { findAgentProgram } from '#electron/agents/programs.ts';
import { parsePs } from '#electron/platform/process/ps.ts';
import { makeTempDirectory } from '#test/support/repository.ts';

describe('permissions', () => {
  const [workspace, reports, outside] = [makeTempDirectory(), makeTempDirectory(), makeTempDirectory()];
  symlinkSync(outside, join(workspace, 'link'));
  symlinkSync(join(outside, 'not-yet'), join(workspace, 'dangling'));
  const scope = { workspace, readOnly: false, readable: [reports], commands: ['npm test', 'make && ./check'] };
  const run = (command: string, directory?: string): Action => ({ kind: 'run', command, directory });
  const edit = (...paths: string[]): Action => ({ kind: 'edit', paths });
  const read = (...paths: string[]): Action => ({ kind: 'read', paths });

  test.each([
    run('npm test'),
    run('npm test -- test/a.test.js 2>&1', 'packages/a'),
    run('make && ./check'),
    run('git diff --stat'),
    edit('new/folder/a.txt', join(workspace, '.gitignore')),
    read(join(reports, 'report.md')),
  ])('allows %j', (action) => expect(decidePermission(scope, action)).toBe('allow'));

  test.each([
    ...['; id', ' && id', ' | sh', '\nid', ' $(id)', ' `id`', ' > a', 'x', ' --prefix=/srv', ' ../other', ' ~'].map(
      (rest) => run(`npm test${rest}`),
    ),
    run('git diff --output=a'),
    run('npm test', outside),
    run(''),
    ...['../a', 'link/a', 'dangling', '.git', 'a/.GIT/config', '.claude/settings.json'].map((path) =>
      edit('fine', path),
    ),
    edit(join(reports, 'report.md')),
    edit(),
    read(join(reports, '..', 'other')),
  ])('asks about %j', (action) => expect(decidePermission(scope, action)).toBe('ask'));

  test('rejects every edit and command of a read-only role', () => {
    const decisions = [edit('a'), run('npm test'), read(reports)].map((action) =>
      decidePermission({ ...scope, readOnly: true }, action),
    );
    expect(decisions).toEqual(['deny', 'deny', 'allow']);
  });

  test('shows where a link really leads', () => {
    expect(describeAction(workspace, edit('a', 'link/b'))).toBe(`Edit: a, ${join(outside, 'b')}`);
  });
});

describe('failures', () => {
  const classifyMessage = (message: string, status?: number) =>
    classifyFailure({ type: 'codex' }, { message, status }, 0);

  test.each([
    ['Rate limit reached for requests. Please try again in 1m30s.', 90_000],
    ['Quota exceeded for this metric. Please retry in 2.5s', 2_500],
    ["You've hit your usage limit. Try again in 1 hour 5 minutes.", 3_900_000],
    ['HTTP/1.1 429\nRetry-After: 30', 30_000],
    ['This request would exceed the rate limit for your organization', null],
    ['HTTP 429, retry after 30s', 30_000],
    ['Too Many Requests', null],
  ])('%j is a rate limit', (message, retryAt) =>
    expect(classifyMessage(message)).toEqual({ kind: 'rate_limited', message, retryAt }),
  );

  test.each(['invalid x-api-key', 'API key not valid.', 'Not logged in', '401 Unauthorized', '{"code":401}'])(
    '%j is a missing login',
    (message) =>
      expect(classifyMessage(message)).toEqual({ kind: 'login', message: expect.stringContaining('codex login') }),
  );

  test.each(['at main (index.js:429:401)', '429 tests passed', 'could not add the rate limiter'])(
    '%j is neither',
    (message) => expect(classifyMessage(message).kind).toBe('failed'),
  );

  test('a status takes precedence over the message', () => {
    expect([classifyMessage('usage limit', 500).kind, classifyMessage('no', 429).kind]).toEqual([
      'failed',
      'rate_limited',
    ]);
  });
});

test.each([
  ["/bin/bash -lc 'npm test'", 'npm test'],
  [`/bin/zsh -lc "cat 'a b'"`, "cat 'a b'"],
  ["./sh -c 'npm test'", null],
  ["bash -c 'npm test' more", null],
  ["bash -c 'npm test", null],
])('Codex shows %s as %s', (command, shown) => expect(removeShellWrapper(command)).toBe(shown ?? command));

test.each([
  [['/usr/local/bin/gemini', '--acp'], 'gemini'],
  [['npx', '@google/gemini-cli@latest', '--acp'], 'gemini'],
  [['npx', '-y', 'opencode-ai', 'acp'], 'opencode'],
  [['opencode.cmd', 'acp'], 'opencode'],
  [['goose', 'acp'], null],
  [['goose', 'acp', '--provider', 'gemini'], null],
])('%j is identified as %s', (command, program) => expect(findAgentProgram({ type: 'acp', command })).toBe(program));

test("reads macOS's process list, without zombies", () => {
  const rows = [
    '  501     1   501 Ss   Tue Jan  5 09:03:07 2027     node a b.js PATH=/bin JEFE_RUNS=ab:1-2,cd:3 TERM=xterm',
    '  502   501   501 Z    Tue Jan  5 09:03:08 2027     (sh)',
    '12503   501 12503 R+   Fri Jan 15 10:00:00 2027     sleep 1 NOT_JEFE_RUNS=x',
  ];
  expect(parsePs(rows.join('\n'))).toEqual([
    { pid: 501, parent: 1, group: 501, started: new Date(2027, 0, 5, 9, 3, 7).getTime(), runTags: 'ab:1-2,cd:3' },
    { pid: 12503, parent: 501, group: 12503, started: new Date(2027, 0, 15, 10).getTime(), runTags: '' },
  ]);
});
