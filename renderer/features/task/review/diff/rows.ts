import type { FileDiff } from '#shared/api/changes.ts';
import type { Finding, GateResult } from '#shared/domain/gate.ts';
import { isOutdated, type LineComment, type LineLocation } from './comments.ts';
import { containsLine, type Slice } from './slices.ts';

export const LINE_HEIGHT = 20;
const HEADER_HEIGHT = 36;
const GAP_HEIGHT = 12;
const DETAILS_HEIGHT = 44;
const IMAGE_HEIGHT = 274;

/** A gate's finding or the user's comment, shown in the file that it is about. */
export type DiffNote = { id: string; path: string } & (
  { kind: 'finding'; gate: GateResult; finding: Finding } | { kind: 'comment'; comment: LineComment }
);

/** What is scrolled. `details` contains what belongs to no line: an image, a remark, the notes on the whole file. */
export type Row = { key: string; file: number; height: number } & (
  | { kind: 'header' | 'gap' }
  | { kind: 'details'; notes: DiffNote[] }
  | { kind: 'slice'; slice: Slice; notes?: DiffNote[] }
);

export function groupNotesByPath(
  gates: readonly GateResult[],
  comments: readonly LineComment[],
): Map<string, DiffNote[]> {
  const notes = new Map<string, DiffNote[]>();
  const add = (note: DiffNote): unknown => notes.get(note.path)?.push(note) ?? notes.set(note.path, [note]);
  for (const gate of gates) {
    for (const [index, finding] of (gate.findings ?? []).entries()) {
      if (finding.path) add({ kind: 'finding', id: `${gate.name} ${index}`, path: finding.path, gate, finding });
    }
  }
  for (const comment of comments) add({ kind: 'comment', id: comment.id, path: comment.path, comment });
  return notes;
}

/** No file has a line 0, so a note without a line is in no slice. */
export function getNoteLocation(note: DiffNote): LineLocation {
  return note.kind === 'comment' ? note.comment : { side: 'new', line: note.finding.line ?? 0 };
}

export function listFileNotes(file: FileDiff, notes: ReadonlyMap<string, DiffNote[]>): DiffNote[] {
  return [...(notes.get(file.path) ?? []), ...((file.oldPath && notes.get(file.oldPath)) || [])];
}

export interface FileContent {
  file: FileDiff;
  slices: Slice[];
  notes: DiffNote[];
  collapsed: boolean;
}

function buildBodyRows({ file, slices, notes }: FileContent, index: number, layout: string): Row[] {
  const bySlice = new Map<number, DiffNote[]>();
  for (const note of notes) {
    const outdated = note.kind === 'comment' && isOutdated(note.comment, file);
    const location = getNoteLocation(note);
    const position = outdated || location.line === 0 ? -1 : slices.findIndex((slice) => containsLine(slice, location));
    bySlice.set(position, [...(bySlice.get(position) ?? []), note]);
  }
  const rows = slices.map((slice, position): Row => {
    const height = slice.rows * LINE_HEIGHT;
    return {
      kind: 'slice',
      key: `${index} ${layout} ${position}`,
      file: index,
      height,
      slice,
      notes: bySlice.get(position),
    };
  });
  const loose = bySlice.get(-1) ?? [];
  if (loose.length === 0 && slices.length > 0) return rows;
  const height = file.kind === 'image' ? IMAGE_HEIGHT : DETAILS_HEIGHT;
  return [{ kind: 'details', key: `${index} details`, file: index, height, notes: loose }, ...rows];
}

/** `firstRows` has each file's header, and one more entry for the end. */
export function buildRows(contents: readonly FileContent[], layout: string): { rows: Row[]; firstRows: number[] } {
  const firstRows = [0];
  const rows = contents.flatMap((content, file) => {
    const ofFile: Row[] = [
      { kind: 'header', key: `${file} header`, file, height: HEADER_HEIGHT },
      ...(content.collapsed ? [] : buildBodyRows(content, file, layout)),
      { kind: 'gap', key: `${file} gap`, file, height: GAP_HEIGHT },
    ];
    firstRows.push((firstRows.at(-1) ?? 0) + ofFile.length);
    return ofFile;
  });
  return { rows, firstRows };
}
