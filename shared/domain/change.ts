/** The difference between two commits, and nothing else. */
export interface Change {
  base: string;
  head: string;
}

export interface ChangedFile {
  path: string;
  /** Set for a rename. */
  oldPath?: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  oldMode: string;
  newMode: string;
  oldBlob: string;
  newBlob: string;
}

/** Both ends of a rename count as changed. */
export function listChangedPaths(files: readonly ChangedFile[]): string[] {
  return files.flatMap((file) => (file.oldPath ? [file.oldPath, file.path] : [file.path]));
}

/** Returns the parent directories of `path`, the outermost first. */
export const listParentDirectories = (path: string): string[] =>
  [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
