import type { ChangedFile } from '#shared/domain/change.ts';

/** A change, with any file's text on either side of it. A file that is not there reads as empty. */
export interface Sides {
  files: ChangedFile[];
  readBefore(path: string): Promise<string>;
  readAfter(path: string): Promise<string>;
}

export function readBothSides(sides: Sides, path: string): Promise<[string, string]> {
  return Promise.all([sides.readBefore(path), sides.readAfter(path)]);
}
