import { UserError } from '#shared/util/errors.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { isManagedProcess } from '#electron/platform/process/managed-process.ts';
import { prepareHistoryThread } from '#electron/registry/history-thread.ts';
import { dependsOnCheckout, isReadOnlyCall } from '../call-kinds.ts';
import { isStream, getCallName, type Call } from '../calls.ts';
import { isOwnerGone } from '../errors.ts';
import { getLockDirectory, readOwnerLock } from './owner-lock.ts';
import type { ApiHostOptions, Owner } from './owner.ts';
import { connectToOwner } from './remote-owner.ts';

/** Reaches one repository's owner, and becomes the owner when there is none. */
export class RepositoryLink {
  /** The number of owners that exited while this link used them. */
  lostOwnerCount = 0;
  readonly #options: ApiHostOptions;
  #owner: Promise<Owner | null> = Promise.resolve(null);
  #isManaged: Promise<boolean> | undefined;
  #isClosed = false;

  constructor(options: ApiHostOptions) {
    this.#options = options;
  }

  async handleCall(repository: Repository, call: Call): Promise<unknown> {
    if (!isReadOnlyCall(call) && (await this.#checkManagedProcess(repository))) {
      throw new UserError(
        `Cannot call ${getCallName(call)}: a process started by an agent or gate has read-only access. Ask the user to approve, waive, trust or run.`,
        { code: 'read_only_client' },
      );
    }
    const output = await this.#send(repository, call);
    return isStream(output) && getCallName(call) === 'watch'
      ? this.#watchAcrossOwners(repository, call, output)
      : output;
  }

  /** Rejects further calls, and returns the current owner. */
  close(): Promise<Owner | null> {
    this.#isClosed = true;
    return this.#owner;
  }

  #checkManagedProcess({ gitDir }: Repository): Promise<boolean> {
    return (this.#isManaged ??= isManagedProcess(gitDir));
  }

  async #send(repository: Repository, call: Call): Promise<unknown> {
    for (;;) {
      const owner = await this.#getLiveOwner(repository);
      if (owner.root !== repository.root && dependsOnCheckout(call)) {
        throw new UserError(
          `Jefe has this repository open at ${owner.root}, another of its worktrees. Work from there, or close that Jefe first.`,
          { code: 'open_in_other_worktree' },
        );
      }
      try {
        return await owner.handleCall(call);
      } catch (error) {
        if (!isOwnerGone(error) || !(error.data.unapplied || isReadOnlyCall(call))) throw error;
      }
    }
  }

  /** Yields `stream`. When the owner exits, resubscribes on the next owner, starting with a full snapshot. */
  async *#watchAcrossOwners(
    repository: Repository,
    call: Call,
    stream: AsyncIterable<unknown>,
  ): AsyncGenerator<unknown> {
    for (let current: unknown = stream; isStream(current); current = await this.#send(repository, call)) {
      try {
        yield* current;
      } catch (error) {
        if (!isOwnerGone(error)) throw error;
      }
      if (this.#isClosed || call.signal?.aborted) return;
    }
  }

  /** Returns the current owner. Lookups are serialized, so that concurrent calls share one owner. */
  #getLiveOwner(repository: Repository): Promise<Owner> {
    if (this.#isClosed) throw new UserError('Jefe is shutting down. Start it again to continue.', { code: 'closing' });
    const next = this.#owner.then((owner) => {
      if (owner && !owner.isGone()) return owner;
      if (owner) this.lostOwnerCount++;
      return this.#findOwner(repository);
    });
    this.#owner = next.catch(() => null);
    return next;
  }

  async #findOwner(repository: Repository): Promise<Owner> {
    for (;;) {
      const { generation, address, otherHost } = await readOwnerLock(repository.storeDir);
      if (otherHost) {
        throw new UserError(
          `Jefe has this repository open on ${otherHost}. Close it there. If it no longer runs, delete ${getLockDirectory(repository.storeDir)} and try again.`,
          { code: 'open_on_other_host' },
        );
      }
      const owner = (address && (await connectToOwner(address))) ?? (await this.#takeOver(repository, generation + 1));
      if (owner) return owner;
    }
  }

  async #takeOver(repository: Repository, generation: number): Promise<Owner | null> {
    prepareHistoryThread();
    // From inside an agent's sandbox, a running owner's process and port both look absent.
    const [isManaged, { becomeOwner }] = await Promise.all([
      this.#checkManagedProcess(repository),
      import('./local-owner.ts'),
    ]);
    if (isManaged)
      throw new UserError(
        `A process started by an agent or gate cannot open ${repository.root}. Ask the user to run the command.`,
        { code: 'read_only_client' },
      );
    return becomeOwner(repository, generation, this.#options);
  }
}
