import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import './environment.ts';
import { runAsUser } from './user-state.ts';

/** File contents by path; null deletes the file. */
export type Files = Record<string, string | Buffer | null>;

export function makeTempDirectory(name = 'scratch') {
  return mkdtempSync(join(process.env.JEFE_TEST_SANDBOX!, `${name}-`));
}

const READ_ONLY_COMMAND = /^(cat-file|diff|for-each-ref|log|ls-files|ls-tree|rev-list|rev-parse|show|status)$/;

/** Runs git as the user. */
export function runGit(cwd: string, ...args: string[]) {
  const execute = () => execFileSync('git', args, { cwd, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 });
  return (READ_ONLY_COMMAND.test(args[0]!) ? execute() : runAsUser(execute)).replace(/\n$/, '');
}

/** Writes as the user. A file in a `hooks` directory that starts with `#!` is made executable. */
export function writeFiles(root: string, files: Files) {
  for (const [relativePath, content] of Object.entries(files)) {
    const path = join(root, relativePath);
    const writeFile = () => {
      mkdirSync(dirname(path), { recursive: true });
      if (content === null) return rmSync(path, { recursive: true });
      writeFileSync(path, content);
      if (basename(dirname(path)) === 'hooks' && String(content).startsWith('#!')) chmodSync(path, 0o755);
    };
    if (path.includes(`.git${sep}`)) runAsUser(writeFile);
    else writeFile();
  }
}

export function commitFiles(root: string, files: Files, message = 'Change files') {
  writeFiles(root, files);
  runAsUser(() => {
    runGit(root, 'add', '-A');
    runGit(root, 'commit', '-q', '--allow-empty', '-m', message);
  });
  return runGit(root, 'rev-parse', 'HEAD');
}

/** A real repository on `main`, with one commit. */
export function makeRepository(files: Files = { 'README.md': '# Sample\n' }) {
  const root = makeTempDirectory('repo');
  runGit(root, 'init', '-q', '-b', 'main');
  commitFiles(root, files, 'Start');
  return root;
}
