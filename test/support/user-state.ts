import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Values by key: `refs/heads/main`, `HEAD`, `logs/refs/stash`, `config`, `hooks/pre-commit`. */
type UserState = Map<string, string>;

export interface UserStateChange {
  key: string;
  expected: string | undefined;
  actual: string | undefined;
}

const watchers = new Set<UserStateWatcher>();

function readUserState(gitDirectory: string): UserState {
  if (!existsSync(gitDirectory)) return new Map();
  const args = [`--git-dir=${gitDirectory}`, 'for-each-ref', '--format=%(refname) %(objectname)'];
  const refs = execFileSync('git', args, { encoding: 'utf8', stdio: 'pipe' }).split('\n').slice(0, -1);
  const state = new Map(refs.map((line) => line.split(' ') as [string, string]));
  const hooksDirectory = join(gitDirectory, 'hooks');
  const hooks = existsSync(hooksDirectory) ? readdirSync(hooksDirectory).map((name) => `hooks/${name}`) : [];
  for (const key of ['HEAD', 'logs/refs/stash', 'config', 'config.worktree', ...hooks]) {
    const path = join(gitDirectory, key);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isFile()) state.set(key, `${stats.mode & 0o100 ? '(executable) ' : ''}${readFileSync(path, 'utf8')}`);
  }
  return state;
}

function diffUserStates(expected: UserState, actual: UserState): UserStateChange[] {
  return [...new Set([...expected.keys(), ...actual.keys()])]
    .map((key) => ({ key, expected: expected.get(key), actual: actual.get(key) }))
    .filter((change) => change.expected !== change.actual);
}

/** Records each change to a repository's refs, stash, config and hooks that happens outside `runAsUser`. */
export class UserStateWatcher {
  readonly #gitDirectory: string;
  readonly #changes: UserStateChange[] = [];
  #state: UserState;

  constructor(gitDirectory: string) {
    this.#gitDirectory = gitDirectory;
    this.#state = readUserState(gitDirectory);
    watchers.add(this);
  }

  /** Accepts the current state as the expected one, and returns how it differs from the previous one. */
  acceptChanges() {
    const previous = this.#state;
    this.#state = readUserState(this.#gitDirectory);
    return diffUserStates(previous, this.#state);
  }

  recordChanges() {
    this.#changes.push(...this.acceptChanges());
  }

  /** Stops watching, and returns the recorded changes. */
  close() {
    watchers.delete(this);
    this.recordChanges();
    return this.#changes;
  }
}

let isRunningAsUser = false;

/** Runs the synchronous `action` and attributes its changes to the user. Earlier changes are still reported. */
export function runAsUser<Result>(action: () => Result) {
  if (isRunningAsUser) return action();
  for (const watcher of watchers) watcher.recordChanges();
  isRunningAsUser = true;
  try {
    return action();
  } finally {
    isRunningAsUser = false;
    for (const watcher of watchers) watcher.acceptChanges();
  }
}
