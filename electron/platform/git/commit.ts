import { readGitOutput, type GitLocation } from './run.ts';

export const JEFE_IDENTITY = {
  GIT_AUTHOR_NAME: 'Jefe',
  GIT_AUTHOR_EMAIL: 'jefe@localhost',
  GIT_COMMITTER_NAME: 'Jefe',
  GIT_COMMITTER_EMAIL: 'jefe@localhost',
};

const FIXED_DATE = '2000-01-01T00:00:00Z';

/** Creates a commit that is never merged. Its author and date are fixed, so `tree` and `parent` determine its id. */
export function createScratchCommit(location: GitLocation, tree: string, parent: string): Promise<string> {
  return readGitOutput(location, ['commit-tree', `${tree}^{tree}`, '-p', parent, '-m', 'Work kept by Jefe'], {
    env: { ...JEFE_IDENTITY, GIT_AUTHOR_DATE: FIXED_DATE, GIT_COMMITTER_DATE: FIXED_DATE },
  });
}

export interface NewCommit {
  tree: string;
  message: string;
}

/** The author and committer, as `git var` prints them. */
interface Identity {
  author: string;
  committer: string;
}

/** Creates all `commits` in one process, where `commit-tree` needs one each. It cannot sign them. */
async function importChain(
  root: string,
  identity: Identity,
  parent: string,
  commits: readonly NewCommit[],
): Promise<string[]> {
  const branch = 'refs/jefe/import';
  const script = commits.flatMap(({ tree, message }) => [
    `commit ${branch}\nmark :1\nauthor ${identity.author}\ncommitter ${identity.committer}`,
    `data ${Buffer.byteLength(message)}\n${message}`,
    `M 040000 ${tree} ""\n\nget-mark :1`,
  ]);
  // A branch that ends empty is never written.
  const input = [`reset ${branch}\nfrom ${parent}\n`, ...script, `reset ${branch}\n`, 'done\n'].join('\n');
  return (await readGitOutput(root, ['fast-import', '--quiet', '--done'], { input })).split('\n');
}

/** Creates a chain of `commits` on `parent`, and returns their ids. */
export type Committer = (parent: string, commits: readonly NewCommit[], signal: AbortSignal) => Promise<string[]>;

/** Returns a committer with the user's identity and signing setting, or Jefe's identity if none is configured. */
export async function createUserCommitter(root: string): Promise<Committer> {
  const [author, committer, signs] = await Promise.all([
    readGitOutput(root, ['var', 'GIT_AUTHOR_IDENT'], { expect: [128] }),
    readGitOutput(root, ['var', 'GIT_COMMITTER_IDENT'], { expect: [128] }),
    readGitOutput(root, ['config', '--type=bool', 'commit.gpgSign'], { expect: [1] }),
  ]);
  const hasIdentity = author !== '' && committer !== '';
  const command = ['-c', 'i18n.commitEncoding=UTF-8', 'commit-tree', ...(signs === 'true' ? ['-S'] : [])];
  return async (parent, commits, signal) => {
    if (hasIdentity && signs !== 'true' && commits.length > 1)
      return importChain(root, { author, committer }, parent, commits);
    const ids: string[] = [];
    for (const { tree, message } of commits) {
      const options = { input: message, signal, env: hasIdentity ? {} : JEFE_IDENTITY };
      ids.push(await readGitOutput(root, [...command, tree, '-p', ids.at(-1) ?? parent], options));
    }
    return ids;
  };
}
