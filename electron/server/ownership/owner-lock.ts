import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, readdir, readFile, rm, truncate, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';

/** Where a repository's owner can be reached. */
export interface Address {
  pid: number;
  port: number;
  token: string;
  proof: string;
  /** The checkout that it opened. */
  root: string;
}

/** Records its host and store, because the file is copied or shared with the repository. */
interface LockFile extends Address {
  host: string;
  storeDir: string;
}

/** Each owner writes a numbered lock file. The highest generation is current, and its file is never removed. */
export interface OwnerLock {
  generation: number;
  /** Null if the lock was never acquired, was released, or its process has exited. */
  address: Address | null;
  /** The owner's hostname, if the lock was acquired on another machine or container. Its liveness cannot be checked. */
  otherHost: string | null;
}

export const getLockDirectory = (storeDir: string): string => join(storeDir, 'owner');
const getLockPath = (storeDir: string, generation: number): string =>
  join(getLockDirectory(storeDir), String(generation));

function recoverFromCode<Value>(code: string, value: Value): (error: NodeJS.ErrnoException) => Value {
  return (error) => {
    if (error.code === code) return value;
    throw error;
  };
}

async function listGenerations(storeDir: string): Promise<number[]> {
  const names = await readdir(getLockDirectory(storeDir)).catch(recoverFromCode<string[]>('ENOENT', []));
  return names.filter((name) => /^\d+$/.test(name)).map(Number);
}

/** Returns null for a released lock, whose file is empty. */
function parseLockFile(text: string): LockFile | null {
  try {
    return JSON.parse(text) as LockFile;
  } catch {
    return null;
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export async function readOwnerLock(storeDir: string): Promise<OwnerLock> {
  const generation = Math.max(0, ...(await listGenerations(storeDir)));
  // A missing file was replaced by a later generation, so the next `tryAcquireLock` fails.
  const text = await readFile(getLockPath(storeDir, generation), 'utf8').catch(recoverFromCode('ENOENT', ''));
  const lockFile = parseLockFile(text);
  if (!lockFile || lockFile.host !== hostname())
    return { generation, address: null, otherHost: lockFile?.host ?? null };
  const isCopiedLock = lockFile.storeDir !== storeDir && existsSync(lockFile.storeDir);
  return { generation, address: isAlive(lockFile.pid) && !isCopiedLock ? lockFile : null, otherHost: null };
}

/** Acquires lock `generation` atomically: `link` fails if the name exists, and never exposes a partial file. */
export async function tryAcquireLock(storeDir: string, generation: number, address: Address): Promise<boolean> {
  await mkdir(getLockDirectory(storeDir), { recursive: true, mode: 0o700 });
  const temporaryPath = join(getLockDirectory(storeDir), `${randomUUID()}.tmp`);
  try {
    const lockFile: LockFile = { ...address, host: hostname(), storeDir };
    await writeFile(temporaryPath, JSON.stringify(lockFile), { mode: 0o600 });
    const linked = await link(temporaryPath, getLockPath(storeDir, generation)).then(
      () => true,
      recoverFromCode('EEXIST', false),
    );
    if (!linked) return false;
  } finally {
    await rm(temporaryPath, { force: true });
  }
  // A slow process can acquire a generation that was already used and deleted.
  const all = await listGenerations(storeDir);
  const latest = Math.max(...all);
  await Promise.all(all.filter((old) => old < latest).map((old) => rm(getLockPath(storeDir, old), { force: true })));
  return latest === generation;
}

export async function releaseLock(storeDir: string, generation: number): Promise<void> {
  await truncate(getLockPath(storeDir, generation)).catch(recoverFromCode('ENOENT', undefined));
}
