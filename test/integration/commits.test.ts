import { expect, onTestFinished, test, vi } from 'vitest';
import { createUserCommitter } from '#electron/platform/git/commit.ts';
import { commitFiles, runGit, makeRepository } from '#test/support/repository.ts';

test('commits made at once are those that git makes one by one, and no ref moves', async () => {
  const repo = makeRepository();
  const start = runGit(repo, 'rev-parse', 'HEAD');
  const messages = ['Añade 日本語\n', 'Look like commands\n\nreset refs/heads/main\ndone\ndata 5\n', 'No last newline'];
  const commits = messages.map((message, index) => {
    commitFiles(repo, { [`directory ${index}/é.txt`]: message });
    return { tree: runGit(repo, 'rev-parse', 'HEAD^{tree}'), message };
  });
  const refs = runGit(repo, 'for-each-ref');
  vi.stubEnv('GIT_AUTHOR_NAME', 'Autor de prueba ñ');
  for (const name of ['GIT_AUTHOR_DATE', 'GIT_COMMITTER_DATE']) vi.stubEnv(name, '2020-02-03T04:05:06+05:30');
  onTestFinished(() => void vi.unstubAllEnvs());
  const [commit, { signal }] = [await createUserCommitter(repo), new AbortController()];

  const oneByOne: string[] = [];
  for (const each of commits) oneByOne.push(...(await commit(oneByOne.at(-1) ?? start, [each], signal)));
  runGit(repo, 'prune');
  expect(await commit(start, commits, signal)).toEqual(oneByOne);
  expect(runGit(repo, 'rev-list', '--reverse', `${start}..${oneByOne.at(-1)}`).split('\n')).toEqual(oneByOne);
  expect(runGit(repo, 'for-each-ref')).toBe(refs);
});
