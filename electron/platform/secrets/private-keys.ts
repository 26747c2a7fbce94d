import { getMatchSpan, type Secret, type Span } from './secret.ts';

/** A SHA-256 hash has the length of a key's line, and is far more common. */
export const PRIVATE_KEY_PREFILTER = /PRIVATE KEY|(?<![A-Za-z\d+/])(?![a-f\d]{64})[A-Za-z\d+/]{64}/;

const KIND = 'private key';
const HEADER = /-----BEGIN[A-Z\d ]{0,20} PRIVATE KEY(?: BLOCK)?-----/g;
const FOOTER = /-----END[A-Z\d ]{0,20} PRIVATE KEY/;
/** A leading plus is left out, since in a diff it is the line's marker. Some JSON writers escape the slash. */
const BASE64 = /[A-Za-z\d/](?:[A-Za-z\d+/]|\\\/)*={0,2}/g;
/** Room between two lines of a key for quotes, line numbers, a file's name or the headers of an encrypted key. */
const MAX_GAP_LENGTH = 200;
const MIN_KEY_LENGTH = 60;
const MAX_KEY_LENGTH = 16_000;

function looksRandom(run: string): boolean {
  const capitals = run.replace(/[^A-Z]/g, '').length;
  return run.length >= 24 && capitals >= run.length / 6 && /[a-z]/.test(run);
}

/** Line numbers are the only runs that are left. */
function listBase64Runs(text: string, start: number, end: number): Span[] {
  return [...text.slice(start, end).matchAll(BASE64)]
    .filter(([run]) => /\D/.test(run))
    .map((match) => [start + match.index, start + match.index + match[0].length]);
}

/** The body's lines from `start` on, whether or not the footer has arrived. */
function listBodyLines(text: string, start: number): Span[] {
  const nextDelimiter = text.indexOf('-----', start);
  const end = Math.min(nextDelimiter < 0 ? text.length : nextDelimiter, start + MAX_KEY_LENGTH);
  const lines: Span[] = [];
  let reached = start;
  for (const span of listBase64Runs(text, start, end)) {
    if (span[0] - reached > MAX_GAP_LENGTH) break;
    if (!looksRandom(text.slice(...span))) continue;
    lines.push(span);
    reached = span[1];
  }
  const closes = end - reached <= MAX_GAP_LENGTH && FOOTER.test(text.slice(end, end + 50));
  return lines.length > 0 && closes ? [...lines, ...listBase64Runs(text, reached, end)] : lines;
}

function findKeysWithHeader(text: string): Secret[] {
  return [...text.matchAll(HEADER)].flatMap((header) => {
    const spans = listBodyLines(text, getMatchSpan(header)[1]);
    const length = spans.reduce((sum, [start, end]) => sum + end - start, 0);
    return length > 0 ? [{ kind: KIND, spans, isUncertain: length < MIN_KEY_LENGTH }] : [];
  });
}

/** PEM wraps at 64 characters and OpenSSH at 70. Before the line there may be a number or a diff's marker. */
const FULL_LINE =
  /(?<=^[^A-Za-z\n]{0,16})(?<![A-Za-z\d/])[A-Za-z\d/][A-Za-z\d+/]{62,63}(?:[A-Za-z\d+/]{6})?(?=["',+ ]{0,8}$)/gm;
const LAST_LINE =
  /(?<=^[^A-Za-z\n]{0,16})[A-Za-z\d/][A-Za-z\d+/]{0,70}={0,2}(?=\r?\n[^A-Za-z\n]{0,16}-----END[A-Z\d ]{0,20} PRIVATE KEY)/gm;
/** Matches a short line of base64 at the end of a full line. */
const NEXT_LINE =
  /["',+ ]{0,8}\r?\n(?:[^A-Za-z\n]{0,15}[^A-Za-z\d/\n])??([A-Za-z\d/][A-Za-z\d+/]{0,68}={0,2})(?=["',+ ]{0,8}$)/dmy;
const PUBLIC_BLOCK = /-----BEGIN [A-Z\d ]{0,20}(?:CERTIFICATE|PUBLIC KEY|SIGNATURE)[A-Z ]{0,10}-----(?:(?!-----)[^])*/g;

/** Returns the span of the line after index `end`, if it can be the last line of a key. */
function findKeyTail(text: string, end: number): Span[] {
  NEXT_LINE.lastIndex = end;
  const span = NEXT_LINE.exec(text)?.indices?.[1];
  return span && ((span[1] - span[0]) % 4 === 0 || text[span[0] - 1] === '+') ? [span] : [];
}

/** Returns the last line of `lines` if it can be a full line of a key, and otherwise an empty string. */
export function getKeyContext(lines: string): string {
  const lastLine = lines.slice(lines.lastIndexOf('\n', lines.length - 2) + 1);
  return lastLine.length <= MAX_GAP_LENGTH && lastLine.endsWith('\n') && lastLine.search(FULL_LINE) >= 0
    ? lastLine
    : '';
}

/** Output comes in pieces and diffs in pages, so lines of a key may come without their header. */
function findHeaderlessKeyLines(text: string): Secret[] {
  const rest = text.replace(PUBLIC_BLOCK, (block) => ' '.repeat(block.length));
  const full = [...rest.matchAll(FULL_LINE)].filter(([line]) => looksRandom(line));
  const last = FOOTER.test(rest) ? [...rest.matchAll(LAST_LINE)] : [];
  const tails = full.flatMap((line) => findKeyTail(rest, getMatchSpan(line)[1]));
  const spans = [...[...full, ...last].map(getMatchSpan), ...tails];
  return spans.map((span) => ({ kind: KIND, spans: [span], isUncertain: true }));
}

export function findPrivateKeys(text: string): Secret[] {
  return PRIVATE_KEY_PREFILTER.test(text) ? [...findKeysWithHeader(text), ...findHeaderlessKeyLines(text)] : [];
}
