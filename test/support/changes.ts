import { execFileSync } from 'node:child_process';
import { listChangedFiles } from '#electron/platform/git/diff.ts';
import { makeRepository } from './repository.ts';

/** Contents by path. Null deletes the file, and `{ link }` makes a symbolic link. */
export type Tree = Record<string, string | Buffer | null | { link: string }>;

let root: string | undefined;

function formatCommit(mark: number, tree: Tree) {
  const header = `commit refs/heads/sample\nmark :${mark}\ncommitter Test <test@example.invalid> 0 +0000\ndata 0\n`;
  const entries = Object.entries(tree).flatMap(([path, content]) => {
    if (content === null) return [`D ${JSON.stringify(path)}\n`];
    const isLink = typeof content === 'object' && 'link' in content;
    const data = Buffer.from(isLink ? content.link : content);
    return [`M ${isLink ? 120000 : 100644} inline ${JSON.stringify(path)}\ndata ${data.length}\n`, data, '\n'];
  });
  return [header, ...entries, `\nget-mark :${mark}\n`];
}

/** Two real commits, made by one git process: `before`, and `edits` on top of it. */
export async function makeChange(before: Tree, edits: Tree) {
  root ??= makeRepository();
  const input = Buffer.concat([...formatCommit(1, before), ...formatCommit(2, edits)].map((part) => Buffer.from(part)));
  const marks = execFileSync('git', ['fast-import', '--quiet', '--force'], { cwd: root, input, encoding: 'utf8' });
  const [base = '', head = ''] = marks.split('\n');
  return { root, change: { base, head }, files: await listChangedFiles(root, { base, head }) };
}
