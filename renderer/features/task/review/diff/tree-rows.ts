export interface TreeRow {
  path: string;
  name: string;
  depth: number;
  /** A position among the change's files; null for a directory. */
  file: number | null;
}

interface Directory {
  directories: Map<string, Directory>;
  /** Directories by name and files by position, in the order of the diff. */
  entries: (string | number)[];
}

/** A directory that contains only one subdirectory shares its row. */
export function buildTreeRows(paths: ReadonlyMap<number, string>, closed: ReadonlySet<string>): TreeRow[] {
  const root: Directory = { directories: new Map(), entries: [] };
  for (const [file, path] of paths) {
    let directory = root;
    for (const name of path.split('/').slice(0, -1)) {
      const inner = directory.directories.get(name) ?? { directories: new Map(), entries: [] };
      if (!directory.directories.has(name)) directory.entries.push(name);
      directory.directories.set(name, inner);
      directory = inner;
    }
    directory.entries.push(file);
  }

  function buildDirectoryRows(directory: Directory, prefix: string, depth: number, joined = ''): TreeRow[] {
    return directory.entries.flatMap((entry): TreeRow[] => {
      const inner = typeof entry === 'string' && directory.directories.get(entry);
      if (!inner) {
        const path = paths.get(Number(entry)) ?? '';
        return [{ path, name: path.slice(prefix.length), depth, file: Number(entry) }];
      }
      const path = `${prefix}${entry}/`;
      if (inner.entries.length === 1 && inner.directories.size === 1)
        return buildDirectoryRows(inner, path, depth, `${joined}${entry}/`);
      const row = { path, name: `${joined}${entry}`, depth, file: null };
      return closed.has(path) ? [row] : [row, ...buildDirectoryRows(inner, path, depth + 1)];
    });
  }
  return buildDirectoryRows(root, '', 0);
}
