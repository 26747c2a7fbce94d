import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Change, ChangedFile } from '#shared/domain/change.ts';
import type { Finding } from '#shared/domain/gate.ts';
import { DIFF_ARGUMENTS, parseRawDiff } from '#electron/platform/git/diff.ts';
import { runGit, type GitLocation } from '#electron/platform/git/run.ts';
import { hashStrings } from '#electron/platform/text/hash.ts';
import { findSecrets, findSecretsSync } from './find.ts';
import type { Span } from './secret.ts';
import { getSecretValueCount } from './variable-values.ts';

const CHUNK_BYTES = 256 * 1024;
/** Enough to see the header of a private key whose body alone was replaced. */
const CONTEXT_LINES = 4;

/** The parts that begin with a line which starts with `marker`. Content cannot fake one: its lines have a sign. */
function splitPatch(patch: Buffer, marker: string): Buffer[] {
  const parts: Buffer[] = [];
  let start = patch.indexOf(`\n${marker}`);
  while (start >= 0) {
    const next = patch.indexOf(`\n${marker}`, start + 1);
    parts.push(patch.subarray(start + 1, next < 0 ? undefined : next));
    start = next;
  }
  return parts;
}

/** Secrets are ASCII, so UTF-16 of either byte order needs only its zero bytes dropped. */
async function extractText(hunk: Buffer): Promise<string> {
  let text = '';
  for (let from = 0; from < hunk.length; from += CHUNK_BYTES) {
    if (from > 0) await setImmediate();
    const chunk = hunk.toString('utf8', from, from + CHUNK_BYTES);
    // oxlint-disable-next-line no-control-regex
    text += chunk.includes('\0') ? chunk.replace(/(?:[ -~]\0){8,}/g, (run) => ` ${run.replaceAll('\0', '')}`) : chunk;
  }
  return text;
}

/** For each span on an added line, that line's number in the new file. */
function getAddedLineNumbers(hunk: string, spans: Span[]): Map<Span, number> {
  const numbers = new Map<Span, number>();
  let line = Number(/\+(\d+)/.exec(hunk)?.[1]);
  let start = hunk.indexOf('\n') + 1;
  let end = hunk.indexOf('\n', start);
  for (const span of spans.toSorted((a, b) => a[0] - b[0])) {
    while (end >= 0 && end < span[0]) {
      if (hunk[start] !== '-' && hunk[start] !== '\\') line++;
      start = end + 1;
      end = hunk.indexOf('\n', start);
    }
    if (span[0] >= start && hunk[start] === '+') numbers.set(span, line);
  }
  return numbers;
}

async function scanHunk(path: string, bytes: Buffer): Promise<Finding[]> {
  const hunk = await extractText(bytes);
  const secrets = (await findSecrets(hunk)).filter((secret) => !secret.isUncertain);
  const lines = getAddedLineNumbers(
    hunk,
    secrets.flatMap((secret) => secret.spans),
  );
  const findings = new Map<number, Finding>();
  for (const { kind, spans } of secrets) {
    const added = spans.filter((span) => lines.has(span));
    const [first] = added;
    if (!first || findings.has(first[0])) continue;
    const id = hashStrings(path, ...added.map((span) => hunk.slice(...span))).slice(0, 10);
    findings.set(first[0], { message: `Credential added: ${kind}`, path, line: lines.get(first), id });
  }
  return [...findings].sort(([a], [b]) => a - b).map(([, finding]) => finding);
}

function scanFileName({ path, oldPath = '', status }: ChangedFile): Finding[] {
  const secret = findSecretsSync(status === 'modified' ? '' : path).find(
    ({ spans, isUncertain }) => !isUncertain && spans.some((span) => !oldPath.includes(path.slice(...span))),
  );
  if (!secret) return [];
  return [{ message: `Credential in the file name: ${secret.kind}`, path, id: hashStrings(path).slice(0, 10) }];
}

/** Git prints a file that became a link, or the reverse, as a deletion and an addition. */
function listSectionPaths({ path, status, oldMode, newMode }: ChangedFile): string[] {
  return status === 'modified' && oldMode.slice(0, 2) !== newMode.slice(0, 2) ? [path, path] : [path];
}

async function scanChange(location: GitLocation, { base, head }: Change): Promise<Finding[]> {
  const options = ['--raw', '-z', '--patch', '--text', `-U${CONTEXT_LINES}`, '--diff-filter=d'];
  const { stdout } = await runGit(location, [...DIFF_ARGUMENTS, ...options, base, head]);
  const listEnd = stdout.indexOf('\0\0') + 1;
  if (listEnd === 0) return [];
  const files = parseRawDiff(stdout.toString('utf8', 0, listEnd));
  const paths = files.flatMap(listSectionPaths);
  const sections = splitPatch(stdout.subarray(listEnd).fill('\n', 0, 1), 'diff --git ');
  if (sections.length !== paths.length) throw new Error('git printed a patch that does not match its list of files.');
  const findings: Finding[][] = [files.flatMap(scanFileName)];
  for (const [index, section] of sections.entries()) {
    for (const hunk of splitPatch(section, '@@ ')) {
      findings.push(await scanHunk(paths[index] ?? '', hunk));
      if (findings.length % 16 === 0) await setImmediate();
    }
  }
  return findings.flat();
}

const cachedFindings = new LRUCache<string, Finding[]>({ max: 512 });

/**
 * Finds the credentials on the lines and in the file names that `change` adds.
 * The result is cached, so `base` and `head` must be object ids.
 */
export async function findSecretsInChange(location: GitLocation, change: Change): Promise<Finding[]> {
  const key = `${change.base} ${change.head} ${getSecretValueCount()}`;
  const findings = cachedFindings.get(key) ?? (await scanChange(location, change));
  cachedFindings.set(key, findings);
  return findings;
}
