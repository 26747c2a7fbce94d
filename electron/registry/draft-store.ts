import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { quoteValue } from '#shared/contracts/shape.ts';
import type { Draft } from '#shared/domain/planning.ts';
import { getErrorMessage, UserError } from '#shared/util/errors.ts';
import { LIMITS } from '#shared/util/limits.ts';
import { maskSecretsDeep } from '#electron/platform/secrets/mask.ts';
import { createSafeName } from '#electron/platform/text/hash.ts';
import writeFileAtomic from 'write-file-atomic';
import { Sealer } from './sealer.ts';

const FORMAT = 1;

export const PLANNER_INTERRUPTED_MESSAGE = 'Jefe stopped while the planner was working. Enter the goal again.';

export function createDraft(fields: Pick<Draft, 'id' | 'goal' | 'source'> & Partial<Draft>): Draft {
  return {
    state: 'editing',
    note: null,
    intent: null,
    plan: null,
    critique: null,
    consultations: [],
    duplicateDecisions: {},
    updatedAt: 0,
    ...fields,
  };
}

async function readDraft(directory: string, fileName: string, sealer: Sealer): Promise<Draft> {
  const path = join(directory, fileName);
  try {
    const { format, draft: stored } = JSON.parse(await readFile(path, 'utf8')) as { format: number; draft: Draft };
    if (format !== FORMAT) throw new Error(`it has format ${format}, and this version of Jefe reads format ${FORMAT}`);
    // An earlier version stored no `duplicateDecisions`.
    const draft = createDraft(sealer.unseal(stored));
    return draft.state === 'planning' ? { ...draft, state: 'failed', note: PLANNER_INTERRUPTED_MESSAGE } : draft;
  } catch (error) {
    const note = `${path} cannot be read: ${getErrorMessage(error)}. Fix the file, or discard this draft.`;
    return createDraft({ id: fileName, goal: fileName, source: 'user', state: 'failed', note });
  }
}

/** A repository's drafts, one owner-only file each. Changes are applied one at a time, in the order asked. */
export class DraftStore {
  readonly #onChange: (drafts: Draft[]) => void;
  #loading: Promise<this> | undefined;
  readonly #directory: string;
  readonly #sealer: Sealer;
  readonly #stored = new Map<string, { draft: Draft; fileName: string }>();
  readonly #reserved = new Set<string>();
  #lastChange: Promise<unknown> = Promise.resolve();

  constructor(storeDir: string, onChange: (drafts: Draft[]) => void) {
    this.#onChange = onChange;
    this.#directory = join(storeDir, 'drafts');
    this.#sealer = new Sealer(storeDir);
  }

  /** Reads the files on the first call. No other method may be called before it resolves. */
  load(): Promise<this> {
    return (this.#loading ??= this.#readFiles());
  }

  async #readFiles(): Promise<this> {
    const fileNames = await readdir(this.#directory).catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') return [];
      throw error;
    });
    for (const fileName of fileNames.filter((name) => name.endsWith('.json'))) {
      const draft = await readDraft(this.#directory, fileName, this.#sealer);
      this.#stored.set(draft.id, { draft, fileName });
    }
    return this;
  }

  isReserved(id: string): boolean {
    return this.#reserved.has(id) || this.#stored.has(id);
  }

  reserve(id: string): string {
    this.#reserved.add(id);
    return id;
  }

  /** The most recently changed first. */
  list(): Draft[] {
    return [...this.#stored.values()].map(({ draft }) => draft).sort((a, b) => b.updatedAt - a.updatedAt);
  }

  get(id: string): Draft {
    const stored = this.#stored.get(id);
    if (!stored)
      throw new UserError(`There is no draft ${quoteValue(id)}. It may have been launched or discarded.`, {
        code: 'draft_not_found',
      });
    return stored.draft;
  }

  add(draft: Draft): Promise<Draft> {
    return this.#enqueueChange(() => this.#write(draft));
  }

  update(id: string, change: (draft: Draft) => Partial<Draft>): Promise<Draft> {
    return this.#enqueueChange(() => this.#write({ ...this.get(id), ...change(this.get(id)) }));
  }

  remove(id: string): Promise<void> {
    return this.#enqueueChange(async () => {
      const stored = this.#stored.get(id);
      if (stored) await rm(join(this.#directory, stored.fileName), { force: true });
      this.#stored.delete(id);
    });
  }

  async waitForWrites(): Promise<void> {
    await this.#lastChange;
  }

  #enqueueChange<Result>(change: () => Promise<Result>): Promise<Result> {
    const done = this.#lastChange.then(async () => {
      const result = await change();
      this.#onChange(this.list());
      return result;
    });
    // A failure is its own caller's to report, and must not stop later changes.
    this.#lastChange = done.catch(() => undefined);
    return done;
  }

  async #write(unmasked: Draft): Promise<Draft> {
    // The plan is edited and launched as typed, so it is masked only in the file.
    const { plan } = unmasked;
    const draft = { ...(await maskSecretsDeep({ ...unmasked, plan: null })), plan, updatedAt: Date.now() };
    await mkdir(this.#directory, { recursive: true, mode: 0o700 });
    const text = JSON.stringify({ format: FORMAT, draft: this.#sealer.seal(draft) });
    if (text.length > LIMITS.inputFileBytes) {
      throw new UserError(`The draft is larger than ${LIMITS.inputFileBytes / 2 ** 20} MiB. Split it into parts.`, {
        code: 'input_too_large',
      });
    }
    const fileName = this.#stored.get(draft.id)?.fileName ?? `${createSafeName(draft.id)}.json`;
    await writeFileAtomic(join(this.#directory, fileName), text, { mode: 0o600 });
    this.#stored.set(draft.id, { draft, fileName });
    return draft;
  }
}
