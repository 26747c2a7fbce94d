import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { getErrorMessage, UserError } from '#shared/util/errors.ts';
import { LIMITS } from '#shared/util/limits.ts';

const READ_ERROR_MESSAGES: Record<string, string> = {
  ENOENT: 'does not exist. Check the path.',
  ENOTDIR: 'does not exist. Check the path.',
  EISDIR: 'is a directory. Specify a file.',
  EACCES: 'cannot be read. Check its permissions.',
};

/** The line, from 1, that contains `offset`. */
export function getLineNumber(text: string, offset: number): number {
  let line = 1;
  for (let index = text.indexOf('\n'); index >= 0 && index < offset; index = text.indexOf('\n', index + 1)) line++;
  return line;
}

export function createLineError(sourceName: string, line: number, cause: string, code: string): UserError {
  return new UserError(`${sourceName}, line ${line}: ${cause}`, { code });
}

function assertWithinSizeLimit(bytes: number, sourceName: string): void {
  if (bytes <= LIMITS.inputFileBytes) return;
  throw new UserError(`${sourceName} is larger than ${LIMITS.inputFileBytes / 2 ** 20} MiB. Split it into parts.`, {
    code: 'input_too_large',
  });
}

function hasMoreMatches(maxCount: number, pattern: RegExp, text: string): boolean {
  if (text.length <= maxCount) return false;
  let count = 0;
  while (count <= maxCount && pattern.test(text)) count++;
  return count > maxCount;
}

/** Throws if `text` has so many lines or tokens that parsing it could exhaust memory. */
export function assertWithinInputLimits(text: string, sourceName: string): void {
  const limits = [
    [LIMITS.inputLines, /\r\n?|\n/g, 'lines'],
    [LIMITS.inputSeparators, /[,;|\t"\\[{]/g, 'separators, quotes and brackets'],
  ] as const;
  for (const [maxCount, pattern, unitName] of limits) {
    if (!hasMoreMatches(maxCount, pattern, text)) continue;
    throw new UserError(
      `${sourceName} has more than ${maxCount.toLocaleString('en-US')} ${unitName}. Split it into parts.`,
      { code: 'input_too_large' },
    );
  }
}

/** Without a byte-order mark, and with LF line ends. */
export function normalizeText(text: string): string {
  return text.replace(/^\uFEFF+/, '').replace(/\r(?:\r?\n)?/g, '\n');
}

/** Throws if decoding `bytes` to `text` replaced an invalid sequence, or if `text` contains a NUL. */
function assertPlainText(text: string, bytes: Uint8Array, sourceName: string): void {
  const hasNul = text.includes('\0');
  // Valid UTF-8 may contain U+FFFD itself.
  const invalidIndex = hasNul ? text.indexOf('\0') : isUtf8(bytes) ? -1 : text.indexOf('\uFFFD');
  if (invalidIndex < 0) return;
  const problem = hasNul ? 'it contains a NUL byte, so it is not plain text' : 'this is not UTF-8 text';
  const cause = `${problem}. Save the file as UTF-8 (in a spreadsheet: "CSV UTF-8").`;
  throw createLineError(sourceName, getLineNumber(text, invalidIndex), cause, 'invalid_encoding');
}

/** Decodes `bytes` by the WHATWG "decode" algorithm: UTF-8, unless a byte-order mark specifies UTF-16. */
function decodeText(bytes: Uint8Array, sourceName: string): string {
  const text = legacyHookDecode(bytes, 'utf-8');
  assertPlainText(text, bytes, sourceName);
  return text;
}

/** The cause of the UserError is the system's error, with its `code`. */
export async function readTextFile(path: string): Promise<string> {
  // A bounded stream, because a pipe has no size to ask for.
  const bytes = await buffer(createReadStream(path, { end: LIMITS.inputFileBytes })).catch(
    (cause: NodeJS.ErrnoException) => {
      throw new UserError(
        `${path} ${READ_ERROR_MESSAGES[cause.code ?? ''] ?? `cannot be read: ${getErrorMessage(cause)}`}`,
        { code: 'file_unreadable', cause },
      );
    },
  );
  assertWithinSizeLimit(bytes.length, path);
  return decodeText(bytes, path);
}

/** Decodes `content`, which is pasted text or a dropped file. */
export async function readContent(content: string | Blob, sourceName: string): Promise<string> {
  const blob = typeof content === 'string' ? new Blob([content]) : content;
  assertWithinSizeLimit(blob.size, sourceName);
  return decodeText(new Uint8Array(await blob.arrayBuffer()), sourceName);
}
