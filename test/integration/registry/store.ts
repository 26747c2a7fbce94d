import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import initSqlJs from 'sql.js';
import { onTestFinished } from 'vitest';
import { openRegistry } from '#electron/registry/registry.ts';
import { getDatabasePath } from '#electron/registry/store-files.ts';
import { makeTempDirectory } from '#test/support/repository.ts';

export const createStorePath = () => join(makeTempDirectory('store'), 'jefe');

export async function openStore(storeDir: string) {
  const registry = await openRegistry(storeDir);
  onTestFinished(() => registry.close());
  return registry;
}

export const listPaths = (directory: string) =>
  readdirSync(directory, { recursive: true, encoding: 'utf8' }).map((name) => join(directory, name));

export function readContents(directory: string) {
  const files = listPaths(directory).filter((path) => statSync(path).isFile());
  return Object.fromEntries(files.map((path) => [path, readFileSync(path, 'latin1')]));
}

/** Reads the saved registry as any other program would. */
export async function queryStore(storeDir: string, sql: string) {
  const database = new (await initSqlJs()).Database(readFileSync(getDatabasePath(storeDir)));
  const rows = database.exec(sql)[0]?.values ?? [];
  database.close();
  return rows;
}
