import { DIFF_LIMITS } from './limits.ts';

/** One `diff --git` part of a patch. */
export interface Section {
  content: 'text' | 'binary' | 'too_large';
  added: number;
  deleted: number;
  firstLine: number;
  outline: string;
}

export interface Patch {
  sections: Section[];
  /** The hunks of every text section, in order. */
  lines: string[];
  characters: number;
}

const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;
const SAMPLE_LENGTH = 8_000;
// oxlint-disable-next-line no-control-regex -- control characters are what is being counted
const NOT_TEXT = /[\0-\x08\x0e-\x1a\x1c-\x1f\ufffd]/g;

/** Git calls a file binary for one NUL. That would let a NUL in a comment hide a whole script from its reviewer. */
function isLikelyBinary(sample: string): boolean {
  return sample.includes('\0') && (sample.match(NOT_TEXT)?.length ?? 0) > sample.length / 50;
}

/** A slice of a string keeps the whole string alive; a copy does not. */
function truncateLine(line: string): string {
  return line.length > DIFF_LIMITS.retainedLineLength
    ? structuredClone(line.slice(0, DIFF_LIMITS.retainedLineLength))
    : line;
}

class PatchReader {
  readonly patch: Patch = { sections: [], lines: [], characters: 0 };
  private section: Section | undefined;
  private outlineParts: string[] = [];
  private sample = '';
  private characters = 0;

  read(line: string): void {
    if (line.startsWith('diff --git ')) return this.startSection();
    const section = this.section;
    // What comes before the first hunk only repeats what the list of files says.
    if (!section || (this.outlineParts.length === 0 && !line.startsWith('@@'))) return;
    if (line[0] === '+') section.added++;
    if (line[0] === '-') section.deleted++;
    if (section.content === 'text') this.appendLine(section, line);
  }

  endSection(): void {
    const section = this.section;
    if (!section) return;
    if (isLikelyBinary(this.sample)) Object.assign(section, { content: 'binary', added: 0, deleted: 0 });
    if (section.content === 'text') {
      section.outline = this.outlineParts.join('');
      this.patch.characters += this.characters;
    } else {
      this.patch.lines.length = section.firstLine;
    }
    this.patch.sections.push(section);
  }

  private startSection(): void {
    this.endSection();
    this.section = { content: 'text', added: 0, deleted: 0, firstLine: this.patch.lines.length, outline: '' };
    this.outlineParts = [];
    this.sample = '';
    this.characters = 0;
  }

  private appendLine(section: Section, whole: string): void {
    // With `diff.suppressBlankEmpty` set, git leaves the space off an empty line of context.
    const line = truncateLine(whole) || ' ';
    const hunk = line[0] === '@' ? HUNK_HEADER.exec(line) : null;
    this.outlineParts.push(hunk ? `@${hunk[1]},${hunk[2]}` : line.charAt(0));
    this.patch.lines.push(line);
    this.characters += line.length;
    if (this.sample.length < SAMPLE_LENGTH && !hunk && line[0] !== '\\') {
      this.sample += line;
      if (this.sample.length >= SAMPLE_LENGTH && isLikelyBinary(this.sample)) section.content = 'binary';
    }
    const full =
      this.patch.lines.length > DIFF_LIMITS.lines || this.patch.characters + this.characters > DIFF_LIMITS.characters;
    if (full) section.content = 'too_large';
  }
}

/** Reads git's patch a chunk at a time, and retains only what fits in `DIFF_LIMITS`. */
export async function readPatch(chunks: AsyncIterable<string> | Iterable<string>): Promise<Patch> {
  const reader = new PatchReader();
  let unfinished = '';
  for await (const chunk of chunks) {
    const lines = (unfinished + chunk).split('\n');
    unfinished = truncateLine(lines.pop() ?? '');
    for (const line of lines) reader.read(line);
  }
  reader.endSection();
  return reader.patch;
}
