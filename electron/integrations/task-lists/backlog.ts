import { extname } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { validateItems, type BacklogItem, type FoundItem } from './backlog-item.ts';
import { readJsonBacklog } from './backlog-json.ts';
import { readListBacklog } from './backlog-list.ts';
import { readTableBacklog } from './backlog-table.ts';
import { listJsonBlocks, removeCodeFence } from '#electron/platform/text/fences.ts';
import {
  createLineError,
  getLineNumber,
  normalizeText,
  readTextFile,
  assertWithinInputLimits,
} from '#electron/platform/text/text-files.ts';

/** "[UI] Fix the menu" is a task, not a list. */
const OPENS_AS_JSON = /^\s*(?:\/[/*]|\{\s*["/}]|\[\s*(?:[[{"/]|\]\s*$))/;

function findItems(source: string, sourceName: string): FoundItem[] {
  const extension = extname(sourceName).toLowerCase();
  const isFencedList = !/^[ \t]*(?:[-*+]|\d+\.) /m.test(source) && listJsonBlocks(source).length > 0;
  if (extension.startsWith('.json') || OPENS_AS_JSON.test(source) || isFencedList)
    return readJsonBacklog(source, sourceName);
  // Text copied from a terminal or a web page brings color codes and no-break spaces.
  const text = stripVTControlCharacters(source).replaceAll('\u00A0', ' ');
  const isSpreadsheet = extension === '.csv' || extension === '.tsv';
  const rows = readTableBacklog(text, sourceName, isSpreadsheet);
  if (rows) return rows;
  const firstDelimiter = text.search(/[,;\t]/);
  if (isSpreadsheet && firstDelimiter >= 0) {
    const cause = 'no header says which column contains the task. Name that column Title, Summary or Description.';
    throw createLineError(sourceName, getLineNumber(text, firstDelimiter), cause, 'missing_header');
  }
  return readListBacklog(text, extension === '.md' || /^#{1,6} /m.test(text));
}

/** Reads JSON, CSV, a Markdown list or a task a line. The extension of `sourceName`, if any, indicates the format. */
export function parseBacklog(text: string, sourceName: string): BacklogItem[] {
  assertWithinInputLimits(text, sourceName);
  return validateItems(findItems(removeCodeFence(normalizeText(text)), sourceName), sourceName);
}

export async function readBacklogFile(path: string): Promise<BacklogItem[]> {
  return parseBacklog(await readTextFile(path), path);
}
