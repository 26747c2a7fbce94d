import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { listChangedPaths } from '#shared/domain/change.ts';
import type { Finding } from '#shared/domain/gate.ts';
import {
  getFields,
  parseFields,
  parseManifest,
  parsePnpmWorkspace,
  listWorkspacePatterns,
  type Fields,
} from '#electron/project/files/package-json.ts';
import { readBothSides, type Sides } from './sides.ts';

const RUNNER = "A test runner's settings changed";
const TOOLING = 'Settings that decide which programs the gates run changed';

/** Files of which any change counts. Letter case is ignored, as it is by the file systems of macOS and Windows. */
const WHOLE_FILES: [message: string, paths: RegExp][] = [
  ["Jefe's own settings changed", /^(jefe\.json$|\.jefe(\/|$)|\.worktreeinclude$)/i],
  [
    'CI changed',
    /^(\.github\/(workflows|actions)\/|\.(ci|circleci|buildkite|woodpecker)\/|(\.gitlab-ci|\.travis|\.drone|azure-pipelines|bitbucket-pipelines|\.?appveyor)\.ya?ml$|Jenkinsfile$)/i,
  ],
  ['Commit hooks changed', /^(\.husky\/|\.githooks\/|\.pre-commit-config\.ya?ml$|\.?lefthook(-local)?\.\w+$)/i],
  [
    RUNNER,
    /(^|\/)((jest|vitest|playwright|cypress|ava|karma|wdio)(\.[\w-]+)?\.(config|conf|workspace|setup)\.\w+|setupTests\.\w+|\.(mocharc|nycrc|c8rc|taprc)(\.\w+)?|\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|\.coveragerc|nextest\.toml|turbo\.jsonc?|nx\.json)$/i,
  ],
  [
    TOOLING,
    /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|\.yarn\/(releases|plugins)\/.*|\.pnpmfile\.[cm]js|bunfig\.toml|\.cargo\/config(\.toml)?|rust-toolchain(\.toml)?|(site|user)customize\.py)$|^(node_modules|\.venv|_?pytest)(\/|\.py$|$)/i,
  ],
];

type Comparison = (before: string, after: string) => Promise<string[]> | string[];

function listChangedFields(before: Fields, after: Fields, fields: string[]): string[] {
  const getValue = (from: Fields, field: string): unknown =>
    field.split('.').reduce<unknown>((value, key) => getFields(value)[key], from);
  return fields.filter((field) => !isDeepStrictEqual(getValue(before, field), getValue(after, field)));
}

function hasDroppedPackages(before: string[], after: string[]): boolean {
  const excludes = after.some((pattern) => pattern.startsWith('!') && !before.includes(pattern));
  return excludes || before.some((pattern) => !after.includes(pattern));
}

/** Dependencies that came from the registry and now come from somewhere that the change itself can fill. */
function listRedirectedDependencies(before: Fields, after: Fields): string[] {
  const getOverrides = (manifest: Fields): Fields => ({
    ...getFields(manifest.overrides),
    ...getFields(manifest.resolutions),
    ...getFields(getFields(manifest.pnpm).overrides),
  });
  const getDependencies = (manifest: Fields): Fields => ({
    ...getFields(manifest.dependencies),
    ...getFields(manifest.devDependencies),
    ...getOverrides(manifest),
  });
  const isElsewhere = (source: unknown): boolean => /^(file:|link:|portal:|npm:|git|https?:|\.)/.test(String(source));
  const oldFields = getDependencies(before);
  const moved = Object.entries(getDependencies(after)).filter(
    ([name, source]) =>
      (name in oldFields || name in getOverrides(after)) && isElsewhere(source) && !isElsewhere(oldFields[name]),
  );
  return moved.map(([name]) => `the source of ${name}`);
}

const comparePackageJson: Comparison = async (before, after) => {
  if (before === '' || after === '') return [];
  const [oldFields, newFields] = [parseManifest(before), parseManifest(after)];
  const fields = [
    'jest',
    'mocha',
    'ava',
    'tap',
    'nyc',
    'c8',
    'nx',
    'wireit',
    'simple-git-hooks',
    'lint-staged',
    'pnpm.patchedDependencies',
  ];
  const dropped = hasDroppedPackages(listWorkspacePatterns(before, ''), listWorkspacePatterns(after, ''));
  return [
    ...listChangedFields(oldFields, newFields, fields),
    ...listRedirectedDependencies(oldFields, newFields),
    ...(dropped ? ['workspaces'] : []),
  ];
};

const comparePnpmWorkspace: Comparison = async (before, after) => {
  const fields = [
    'scriptShell',
    'shellEmulator',
    'nodeOptions',
    'enablePrePostScripts',
    'pnpmfile',
    'bail',
    'patchedDependencies',
  ];
  const dropped = hasDroppedPackages(listWorkspacePatterns('', before), listWorkspacePatterns('', after));
  const [oldFields, newFields] = [parsePnpmWorkspace(before), parsePnpmWorkspace(after)];
  return [
    ...listChangedFields(oldFields, newFields, fields),
    ...listRedirectedDependencies(oldFields, newFields),
    ...(dropped ? ['packages'] : []),
  ];
};

const comparePyproject: Comparison = async (before, after) => {
  const { parse } = await import('smol-toml');
  const fields = ['tool.pytest', 'tool.coverage', 'tool.tox', 'project.entry-points.pytest11'];
  return listChangedFields(parseFields(parse, before), parseFields(parse, after), fields);
};

/** Compares the parts of a file that `parts` matches. */
function createPatternComparison(name: string, parts: RegExp): Comparison {
  const extractParts = (text: string): string[] => [...text.matchAll(parts)].map(([part]) => part.trim());
  return (before, after) => (isDeepStrictEqual(extractParts(before), extractParts(after)) ? [] : [name]);
}

/** Files that contain other things too, such as dependencies or fixtures, which ordinary work changes. */
const PARTS: [name: RegExp, compare: Comparison][] = [
  [/^package\.json$/, comparePackageJson],
  [/^pnpm-workspace\.yaml$/, comparePnpmWorkspace],
  [/^pyproject\.toml$/, comparePyproject],
  [/^setup\.cfg$/, createPatternComparison('tool:pytest', /^\[tool:pytest\].*(?:\r?\n(?!\[).*)*/gm)],
  [
    /^conftest\.py$/,
    createPatternComparison(
      'hooks',
      /^(?:(?:async )?def pytest_|collect_ignore|pytest_plugins).*(?:\r?\n(?![\w@#]).*)*|\b(?:os\._exit|sys\.exit|pytest\.(?:exit|skip|xfail))\(/gm,
    ),
  ],
  [/^vite\.config\.\w+$/, createPatternComparison('test', /^([ \t]*)test:.*(?:\r?\n\1[ \t].*)*|\btest:.*/gm)],
  [
    /^Cargo\.toml$/,
    createPatternComparison(
      'test targets',
      /\b(?:test|doctest|harness|autotests)\s*=\s*false|^\s*default-members\s*=\s*\[[^\]]*/gm,
    ),
  ],
];

async function evaluateFile(sides: Sides, path: string): Promise<Finding[]> {
  const [message] = WHOLE_FILES.find(([, paths]) => paths.test(path)) ?? [];
  if (message) return [{ message, path }];
  const [, compare] = PARTS.find(([name]) => name.test(posix.basename(path))) ?? [];
  const parts = compare ? await compare(...(await readBothSides(sides, path))) : [];
  return parts.length > 0 ? [{ message: `Settings for tests changed: ${parts.join(', ')}`, path }] : [];
}

export async function findChangedSettings(sides: Sides): Promise<Finding[]> {
  return (await Promise.all(listChangedPaths(sides.files).map((path) => evaluateFile(sides, path)))).flat();
}
