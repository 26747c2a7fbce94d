import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { runGit } from './run.ts';

export interface GitObject {
  /** `symlink` is a link that leads out of the tree; links inside it are followed. */
  type: 'blob' | 'tree' | 'symlink' | 'missing';
  text: string;
}

const MISSING: GitObject = { type: 'missing', text: '' };

/** Reads the output of `cat-file --batch --follow-symlinks`. */
function parseBatch(output: Buffer, names: readonly string[]): GitObject[] {
  let offset = 0;
  return names.map((name) => {
    const absent = Buffer.from(`${name} missing\n`);
    const isAbsent = output.subarray(offset, offset + absent.length).equals(absent);
    const start = isAbsent ? offset + absent.length : output.indexOf('\n', offset) + 1;
    const header = isAbsent ? null : /(\w+) (\d+)\n$/.exec(output.toString('latin1', offset, start));
    const [, type, size] = header ?? [];
    offset = size === undefined ? start : start + Number(size) + 1;
    if (type !== 'blob' && type !== 'tree' && type !== 'symlink') return MISSING;
    return { type, text: type === 'blob' ? output.toString('utf8', start, offset - 1) : '' };
  });
}

/** Each key contains an object id, so an entry never becomes stale. */
const cachedObjects = new LRUCache<string, GitObject>({
  maxSize: 8 * 2 ** 20,
  sizeCalculation: ({ text }) => text.length + 256,
});
const pendingBatches = new Map<string, { names: Set<string>; objects: Promise<Map<string, GitObject | undefined>> }>();

async function readBatch(root: string, requestedNames: Set<string>): Promise<Map<string, GitObject | undefined>> {
  await setImmediate();
  pendingBatches.delete(root);
  const names = [...requestedNames];
  const input = names.map((name) => `${name}\0`).join('');
  const { stdout } = await runGit(root, ['cat-file', '--batch', '--follow-symlinks', '-z'], { input });
  const objects = parseBatch(stdout, names);
  return new Map(names.map((name, index) => [name, objects[index]]));
}

/** Reads the object at `path` in `commit`. All calls in one event loop iteration share one git process. */
export async function readObject(root: string, commit: string, path: string): Promise<GitObject> {
  const name = `${commit}:${path}`;
  const cachedObject = cachedObjects.get(name);
  if (cachedObject) return cachedObject;
  let batch = pendingBatches.get(root);
  if (!batch) {
    const names = new Set<string>();
    pendingBatches.set(root, (batch = { names, objects: readBatch(root, names) }));
  }
  batch.names.add(name);
  const object = (await batch.objects).get(name) ?? MISSING;
  cachedObjects.set(name, object);
  return object;
}
