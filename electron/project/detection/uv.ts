import { getFields, type Fields } from '../files/package-json.ts';
import { parseToml, type Detected, type Project } from './project.ts';

const toArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The normalized form of an extra's or a group's name. It contains no shell syntax. */
const normalizeName = (name: unknown): string =>
  String(name)
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-');

/** Returns the names in `table` whose requirements include pytest. */
function listNamesWithPytest(table: unknown): string[] {
  return Object.entries(getFields(table))
    .filter(([, requirements]) => toArray(requirements).some((requirement) => /^pytest/i.test(String(requirement))))
    .map(([name]) => normalizeName(name));
}

/** Returns each set of mutually exclusive items, written "extra:NAME" or "group:NAME". */
function listConflicts(conflicts: unknown): string[][] {
  const formatItem = ({ extra, group }: Fields): string =>
    extra ? `extra:${normalizeName(extra)}` : `group:${normalizeName(group)}`;
  return toArray(conflicts).map((items) => toArray(items).map(getFields).map(formatItem));
}

/** Returns the options that select the test dependencies and every extra that is compatible with them. */
async function getSelectionOptions(pyproject: Fields, lockfile: string): Promise<string> {
  const settings = getFields(getFields(pyproject.tool).uv);
  // The lockfile's header also has the conflicts of workspace members.
  const lockHeader = await parseToml(lockfile.split('[[package]]', 1)[0] ?? '');
  const conflicts = [...listConflicts(settings.conflicts), ...listConflicts(lockHeader.conflicts)];
  const defaultGroups = toArray(settings['default-groups'] ?? ['dev']).map(normalizeName);
  const selected = new Set(defaultGroups.map((name) => `group:${name}`));
  const trySelect = (item: string): boolean => {
    const isExcluded = conflicts.some(
      (items) => items.includes(item) && items.some((other) => other !== item && selected.has(other)),
    );
    if (!isExcluded) selected.add(item);
    return !isExcluded;
  };
  const groups = listNamesWithPytest(pyproject['dependency-groups']).filter(
    (name) => !defaultGroups.includes(name) && trySelect(`group:${name}`),
  );
  // A "cpu" extra needs no accelerator, so it wins a conflict.
  const preferredExtras = [...listNamesWithPytest(getFields(pyproject.project)['optional-dependencies']), 'cpu'];
  for (const name of preferredExtras) trySelect(`extra:${name}`);
  const excludedExtras = [...new Set(conflicts.flat())].filter((item) => item.startsWith('extra:') && !trySelect(item));
  return [
    '--locked',
    ...(settings.workspace ? ['--all-packages'] : []),
    '--all-extras',
    ...excludedExtras.map((item) => `--no-extra ${item.slice('extra:'.length)}`),
    ...groups.map((name) => `--group ${name}`),
  ].join(' ');
}

/** `hasTests` is whether the project's own directory has pytest settings or test files. */
export async function detectUv({ read }: Project, hasTests: boolean): Promise<Detected> {
  const [pyproject, lockfile] = await Promise.all([read('pyproject.toml').then(parseToml), read('uv.lock')]);
  const options = await getSelectionOptions(pyproject, lockfile);
  const setup = `uv sync ${options}`;
  const locksPytest = /^name = "pytest"/m.test(lockfile);
  const isWorkspace = Boolean(getFields(getFields(pyproject.tool).uv).workspace);
  if (!hasTests && !(isWorkspace && locksPytest)) return { setup };
  if (locksPytest) return { setup, test: `uv run --offline ${options} python -m pytest` };
  // Gates have no network, so setup downloads pytest to uv's cache.
  const pytest = `${options} --with pytest python -m pytest`;
  return { setup: `${setup} && uv run ${pytest} --version`, test: `uv run --offline ${pytest}` };
}
