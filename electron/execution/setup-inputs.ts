import { LRUCache } from 'lru-cache';
import type { Commands } from '#shared/contracts/settings.ts';
import { createFileMatcher } from '#shared/util/globs.ts';
import { readGitOutput, splitFields } from '#electron/platform/git/run.ts';
import { hashStrings } from '#electron/platform/text/hash.ts';
import { isManifestOrLockfile } from '#electron/project/files/manifests.ts';

/** One step of a command that does nothing but install packages. `uv sync` is not one: it builds the project too. */
const INSTALL_STEP = new RegExp(
  '^(?:cd \\S+|(?:corepack )?(?:npm (?:ci|install|i)|pnpm (?:install|i)|yarn(?: install)?|bun install)(?: -\\S+)*' +
    '|corepack (?:install|enable)|cargo fetch\\b[^;|$`]*|go (?:-C \\S+ )?mod download\\b[^;|$`]*' +
    '|git submodule update(?: -\\S+)*)$',
);

/** Files that an install reads besides manifests and lockfiles. Prisma's own install script reads the schema. */
const INSTALL_INPUT =
  /(?:^|\/)(?:\.gitmodules|\.pnpmfile\.c?js|bunfig\.toml|\.yarn\/.*|.*\.(?:patch|tgz|tar\.gz|prisma))$/;

/** What makes an install run the project's code, or copy the project's files. */
const PROJECT_BUILD_PATTERNS = [
  '"(pre|post|pnpm:devPre)?(install|prepare|prepack)"[[:space:]]*:[[:space:]]*"[^"]*"',
  '"prepublish"[[:space:]]*:',
  '"file:[^"]*"',
  '"injected"|inject-?[wW]orkspace-?[pP]ackages',
];

/** These only install git hooks, or name an archive, which is among the inputs. */
const HARMLESS_MATCH = /"(?:husky(?: install)?|lefthook install|simple-git-hooks)"$|\.(?:tgz|tar\.gz)"$/;

const INSTALL_OUTPUT = /(?:^|\/)(?:node_modules\/|\.yarn\/|\.pnp\.[\w.]+$|\.husky\/_\/)/;

export interface SetupInputs {
  /** Hashes the whole tree. */
  treeHash: string;
  /** Hashes only the files that `setup` reads; null where it may read any. */
  inputHash: string | null;
  /** The directories where build tools keep caches that they validate against the sources. */
  buildCachePaths: string[];
}

async function isPlainInstall(root: string, tree: string, command: string, paths: readonly string[]): Promise<boolean> {
  const steps = command.split('&&').map((step) => step.trim().replace(/^\(+|\)+$/g, ''));
  if (!steps.every((step) => INSTALL_STEP.test(step)) || paths.some((path) => /(?:^|\/)binding\.gyp$/.test(path)))
    return false;
  const patterns = PROJECT_BUILD_PATTERNS.flatMap((pattern) => ['-e', pattern]);
  const files = ['*package.json', '*pnpm-workspace.yaml', '*.npmrc'];
  const args = ['--no-literal-pathspecs', 'grep', '-ohE', '--text', '--no-color', '--no-line-number', '--no-column'];
  const matches = await readGitOutput(root, [...args, ...patterns, tree, '--', ...files], { expect: [1] });
  return matches.split('\n').every((match) => match === '' || HARMLESS_MATCH.test(match));
}

async function readSetupInputs(root: string, treeish: string, commands: Commands): Promise<SetupInputs> {
  const listing = await readGitOutput(root, ['ls-tree', '-r', '-z', treeish]);
  const entries = splitFields(listing).map((line) => ({ line, path: line.slice(line.indexOf('\t') + 1) }));
  const paths = entries.map(({ path }) => path);
  const isSubmodule = ({ line }: { line: string }): boolean => line.startsWith('160000');
  const isDeclaredInput = createFileMatcher(commands.setupInputs);
  const isInput = (path: string): boolean =>
    isManifestOrLockfile(path) || INSTALL_INPUT.test(path) || isDeclaredInput(path);
  const hasKnownInputs =
    commands.setupInputs.length > 0 || (await isPlainInstall(root, treeish, commands.setup, paths));
  const inputs = hasKnownInputs ? entries.filter((entry) => isSubmodule(entry) || isInput(entry.path)) : null;
  return {
    treeHash: hashStrings(listing),
    inputHash: inputs && hashStrings(inputs.map(({ line }) => line).join('\0')),
    buildCachePaths: paths
      .filter((path) => /(?:^|\/)Cargo\.lock$/.test(path))
      .map((path) => path.replace(/Cargo\.lock$/, 'target/')),
  };
}

const cachedInputs = new LRUCache<string, SetupInputs>({ max: 100 });

/** Returns what `commands.setup` depends on in `treeish`, which is an object id. */
export async function getSetupInputs(root: string, treeish: string, commands: Commands): Promise<SetupInputs> {
  const key = JSON.stringify([treeish, commands.setup, commands.setupInputs]);
  const inputs = cachedInputs.get(key) ?? (await readSetupInputs(root, treeish, commands));
  cachedInputs.set(key, inputs);
  return inputs;
}

/** Whether `path`, which `setup` made, is an installed dependency and not derived from the project's files. */
export const isInstallOutput = (path: string): boolean => INSTALL_OUTPUT.test(path);
