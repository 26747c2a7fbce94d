import picomatch from 'picomatch';

/** `./src//api/` reads as `src/api`, and `.` as everything. */
export function normalizeGlob(glob: string): string {
  const segments = glob.split('/').filter((segment) => segment !== '' && segment !== '.');
  return segments.join('/') || '**';
}

export const isExclusion = (glob: string): boolean => /^!(?!\()/.test(glob);

function matchesGlob(glob: string): (path: string) => boolean {
  // Web frameworks put brackets and parentheses in directory names, so those are also read as themselves.
  const bracketsAsText = glob.replace(/[()[\]]/g, '\\$&');
  // The `s` flag lets a wildcard cover a newline in a file's name.
  const options = { dot: true, windows: false, nonegate: true, flags: 's' };
  const matches = picomatch([...new Set([glob, bracketsAsText])], options);
  return (path) => path === glob || path.startsWith(`${glob}/`) || matches(path);
}

/** Whether a path is inside a task's `files`. A plain name covers what is under it; `!glob` takes paths out. */
export function createFileMatcher(globs: readonly string[]): (path: string) => boolean {
  const included = globs.filter((glob) => !isExclusion(glob)).map((glob) => matchesGlob(normalizeGlob(glob)));
  const excluded = globs.filter(isExclusion).map((glob) => matchesGlob(normalizeGlob(glob.slice(1))));
  const onlyExcludes = included.length === 0 && excluded.length > 0;
  return (path) =>
    globs.includes(path) ||
    ((onlyExcludes || included.some((matches) => matches(path))) && !excluded.some((matches) => matches(path)));
}
