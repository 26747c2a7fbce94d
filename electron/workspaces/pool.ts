import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Repository } from '#electron/platform/git/repository.ts';
import { removeRecursively } from '#electron/platform/fs/directories.ts';
import { ensurePoolDirectory, findSlotDirectory, SLOT_NAME } from './layout.ts';
import { listLegacyWorkspacePaths } from './upgrade.ts';
import {
  findStoredPath,
  isRetained,
  loadWorkspace,
  removeWorkspace,
  type Workspace,
  type WorkspaceKind,
} from './workspace.ts';

/** The workspaces of one repository, reused between tasks. It grows only when all are in use. */
export class WorkspacePool {
  readonly #repository: Repository;
  readonly #getReservedPaths: () => Set<string>;
  /** By slot directory; a workspace without a slot, by its path. */
  readonly #cache = new Map<string, Workspace>();
  readonly #taken = new Set<Workspace>();
  #directory: string | undefined;

  /** `getReservedPaths` returns the workspaces that belong to a task, or contain work that is not yet saved. */
  constructor(repository: Repository, getReservedPaths: () => Set<string>) {
    this.#repository = repository;
    this.#getReservedPaths = getReservedPaths;
  }

  get directory(): string {
    return (this.#directory ??= ensurePoolDirectory(this.#repository));
  }

  /** The package and compiler caches of sandboxed commands. */
  get cacheDirectory(): string {
    return join(this.directory, 'cache');
  }

  /** Lists the workspaces that exist on disk. */
  list(): Workspace[] {
    const slotNames = existsSync(this.directory)
      ? readdirSync(this.directory).filter((name) => SLOT_NAME.test(name))
      : [];
    return [
      ...slotNames.map((name) => this.#getInSlot(join(this.directory, name))),
      ...listLegacyWorkspacePaths(this.#repository).map((path) => this.get(path)),
    ];
  }

  get(path: string): Workspace {
    const key = findSlotDirectory(path) ?? path;
    const cached = this.#cache.get(key);
    const workspace = cached?.path === path ? cached : loadWorkspace(path);
    this.#cache.set(key, workspace);
    return workspace;
  }

  /** A workspace keeps the name of the checkout that created it, which may be another worktree than the current one. */
  #getInSlot(slot: string): Workspace {
    return this.#cache.get(slot) ?? this.get(findStoredPath(slot) ?? join(slot, basename(this.#repository.root)));
  }

  #isIdle(workspace: Workspace, reservedPaths: Set<string>): boolean {
    return !isRetained(workspace) && !this.#taken.has(workspace) && !reservedPaths.has(workspace.path);
  }

  /** Takes an idle workspace of `kind`: the one at `preferredPath` if possible. */
  take(kind: WorkspaceKind, preferredPath?: string | null): Workspace {
    const reservedPaths = this.#getReservedPaths();
    const preferredSlot = preferredPath ? findSlotDirectory(preferredPath) : null;
    let workspace = preferredSlot && dirname(preferredSlot) === this.directory ? this.#getInSlot(preferredSlot) : null;
    for (let number = 1; workspace?.kind !== kind || !this.#isIdle(workspace, reservedPaths); number++) {
      workspace = this.#getInSlot(join(this.directory, `${kind.charAt(0)}${number}`));
    }
    this.#taken.add(workspace);
    return workspace;
  }

  release(workspace: Workspace): void {
    this.#taken.delete(workspace);
  }

  /** Runs `operation` in an idle workspace of `kind`: one in which `built` is already built if possible. */
  async use<Result>(
    kind: WorkspaceKind,
    operation: (workspace: Workspace) => Promise<Result>,
    built?: string,
  ): Promise<Result> {
    const preferred = [...this.#cache.values()].find((each) => built && each.built === built && !this.#taken.has(each));
    const workspace = this.take(kind, preferred?.path);
    try {
      return await operation(workspace);
    } finally {
      this.release(workspace);
    }
  }

  async removeIdle(): Promise<void> {
    for (const workspace of this.list()) {
      if (!this.#isIdle(workspace, this.#getReservedPaths())) continue;
      this.#taken.add(workspace);
      await removeWorkspace(workspace).finally(() => this.release(workspace));
    }
    // What `setup` made in a remaining workspace may need the packages that it downloaded.
    if (this.#taken.size === 0 && this.list().length === 0) await removeRecursively(this.cacheDirectory);
  }
}
