import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { maskSecrets } from '#electron/platform/secrets/mask.ts';
import { ignoreMissingFile, OWNER_ONLY_FILE, OWNER_ONLY_DIRECTORY, createWriteError } from './store-files.ts';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';

type TextPart = 'prompt' | 'report';

/** Stores the text with its secrets masked, and returns the file's path. */
export async function writeRecordText(storeDir: string, id: string, part: TextPart, text: string): Promise<string> {
  const path = getRecordFile(storeDir, id, part);
  const masked = await maskSecrets(text);
  try {
    await mkdir(getRecordDirectory(storeDir, id), OWNER_ONLY_DIRECTORY);
    await writeFile(path, masked, { mode: OWNER_ONLY_FILE });
  } catch (error) {
    throw createWriteError(path, error);
  }
  return path;
}

/** Empty when there is none. */
export async function readRecordText(storeDir: string, id: string, part: TextPart): Promise<string> {
  return (await readFile(getRecordFile(storeDir, id, part), 'utf8').catch(ignoreMissingFile)) ?? '';
}

const FILES = { prompt: 'prompt.md', report: 'report.md', transcript: 'transcript.jsonl', log: 'output.log' };

/** Returns a new id. Ids sort by creation time. */
export function createRecordId(): string {
  return `${Date.now().toString(36)}-${randomBytes(5).toString('hex')}`;
}

export function getRecordsRoot(storeDir: string): string {
  return join(storeDir, 'records');
}

export function getRecordDirectory(storeDir: string, id: string): string {
  if (!/^[\w-]+$/.test(id)) throw new Error(`${JSON.stringify(id)} is not the id of a record.`);
  return join(getRecordsRoot(storeDir), id);
}

export function getRecordFile(storeDir: string, id: string, part: keyof typeof FILES): string {
  return join(getRecordDirectory(storeDir, id), FILES[part]);
}
