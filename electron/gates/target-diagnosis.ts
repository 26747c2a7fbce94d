import { opendir, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { GateResult } from '#shared/domain/gate.ts';
import type { FailureCause } from '#shared/domain/sandbox.ts';
import { formatList } from '#shared/util/text.ts';
import {
  containsWord,
  createPortCause,
  createVariableCause,
  listListeningPorts,
  mentionsRefusedConnection,
} from '#electron/execution/denials.ts';
import { listWithheldVariables } from '#electron/execution/environment.ts';
import type { Experiment, PreparationContext } from '#electron/execution/prepare-workspace.ts';
import { readGitOutput, splitFields } from '#electron/platform/git/run.ts';
import { readLogTail } from '#electron/registry/logs.ts';
import { listIncludedFiles } from '#electron/workspaces/included-files.ts';

const OUTPUT_LENGTH = 256 * 1024;
const MAX_SUSPECT_COUNT = 200;
const MAX_COPIED_BYTES = 64 * 2 ** 20;
const MAX_COPIED_FILE_COUNT = 2_000;

/** A diagnostic run gets this in place of a credential, so it shows only that the variable must be set. */
const PLACEHOLDER_VALUE = 'placeholder';

/** Installed packages, caches, reports and Jefe's own settings. */
const IRRELEVANT_PATH =
  /(?:^|\/)(?:node_modules|\.?venv|__pycache__|\.\w+_cache|\.tox|\.nox|\.cache|\.turbo|\.nx|target|coverage|\.coverage|htmlcov|\.idea|\.vscode|\.claude|\.jefe|jefe\.json|\.DS_Store|_)\/?$|\.(?:log|pyc|o|swp|tsbuildinfo)$/;

const MISSING_FILE_ERROR = /ENOENT|no such file|FileNotFound|cannot open|can't open/i;

type Suspect = { path: string } | { variable: string };

export interface TargetFailure {
  result: GateResult;
  commit: string;
  /** Runs the failed command on the target again with `experiment`. Returns its failure, if it has one. */
  runWith(experiment: Experiment): Promise<GateResult | undefined>;
}

/** Returns those of `words` that the tracked files of `commit` mention, documentation and ignore lists aside. */
async function findMentionedWords(root: string, commit: string, words: readonly string[]): Promise<Set<string>> {
  if (words.length === 0) return new Set();
  const args = ['--no-literal-pathspecs', 'grep', '-ohIwF', '--no-color', '--no-line-number', '--no-column', '-f', '-'];
  const excludedPaths = ['*ignore', '*.md', '*.rst', '*.lock', '*-lock.*', '.github'].map((path) => `:!${path}`);
  const options = { input: `${words.join('\n')}\n`, expect: [1] };
  return new Set(
    (await readGitOutput(root, [...args, commit, '--', ...excludedPaths], options).catch(() => '')).split('\n'),
  );
}

async function isSmallEnoughToCopy(path: string): Promise<boolean> {
  const pendingPaths = [path];
  let bytes = 0;
  for (const pendingPath of pendingPaths) {
    const stats = await stat(pendingPath).catch(() => null);
    if (!stats?.isFile() && !stats?.isDirectory()) return false;
    if (stats.isDirectory())
      for await (const { name } of await opendir(pendingPath)) pendingPaths.push(join(pendingPath, name));
    bytes += stats.size;
    if (bytes > MAX_COPIED_BYTES || pendingPaths.length > MAX_COPIED_FILE_COUNT) return false;
  }
  return true;
}

/** Returns the checkout's ignored paths that `text` or a tracked file names, by file name or as a module. */
async function listSuspectFiles(root: string, commit: string, text: string): Promise<string[]> {
  const includedPaths = await listIncludedFiles(root);
  const listing = await readGitOutput(root, [
    'status',
    '--porcelain',
    '-z',
    '--ignored=matching',
    '--untracked-files=all',
  ]);
  const paths = splitFields(listing)
    .flatMap((entry) => (entry.startsWith('!! ') ? [entry.slice(3)] : []))
    .filter((path) => !IRRELEVANT_PATH.test(path) && !includedPaths.includes(path) && !path.includes('\n'))
    .slice(0, MAX_SUSPECT_COUNT);
  const listNames = (path: string): string[] => {
    const name = posix.basename(path);
    return [name, name.replace(/(?<=.)\..*$/, '')];
  };
  const mentionedNames = await findMentionedWords(root, commit, paths.flatMap(listNames));
  const suspects: string[] = [];
  for (const path of paths) {
    const isMentioned = listNames(path).some((name) => mentionedNames.has(name) || containsWord(text, name));
    // dotenv libraries read these without the project naming them.
    const isSuspect = isMentioned || posix.basename(path).startsWith('.env');
    if (isSuspect && (await isSmallEnoughToCopy(join(root, path)))) suspects.push(path);
  }
  return suspects;
}

/** Returns a minimal part of `suspects` that `isEnough` together with `included`, given that all of them are. */
async function findNeededItems<Item>(
  suspects: Item[],
  isEnough: (items: Item[]) => Promise<boolean>,
  included: Item[] = [],
): Promise<Item[]> {
  if (suspects.length === 1) return suspects;
  const [left, right] = [suspects.slice(0, suspects.length / 2), suspects.slice(suspects.length / 2)];
  if (await isEnough([...included, ...left])) return findNeededItems(left, isEnough, included);
  const neededRight = await findNeededItems(right, isEnough, [...included, ...left]);
  if (await isEnough([...included, ...neededRight])) return neededRight;
  return [...(await findNeededItems(left, isEnough, [...included, ...neededRight])), ...neededRight];
}

/** Whether `output` has an error about a missing file with the name of `path`. */
function reportsMissingFile(output: string, path: string): boolean {
  return output.split('\n').some((line) => MISSING_FILE_ERROR.test(line) && containsWord(line, posix.basename(path)));
}

function createIgnoredFileCause(paths: readonly string[]): FailureCause {
  const names = formatList(paths, 8);
  return {
    code: 'ignored_file',
    message: `It needs ${names}, which git ignores, and a workspace has only committed files.`,
    fix: `Add ${names} to .worktreeinclude, or, if it is generated from the project's files, make "setup" generate it.`,
  };
}

/**
 * Returns what a command that fails on the target needs from the user's checkout or machine. Undefined means that
 * nothing of that kind was found, so the target itself fails.
 */
export async function findTargetFailureCause(
  { repository, launcher }: PreparationContext,
  { result, commit, runWith }: TargetFailure,
): Promise<FailureCause | undefined> {
  if (result.cause) return result.cause;
  const { root, storeDir } = repository;
  const { settings } = launcher;
  const text = `${result.command}\n${result.log ? await readLogTail(storeDir, result.log, OUTPUT_LENGTH) : ''}`;
  const listMentioned = async (words: string[]): Promise<string[]> => {
    const mentionedWords = await findMentionedWords(root, commit, words);
    return words.filter((word) => mentionedWords.has(word) || containsWord(result.command ?? '', word));
  };
  const hasPrivateLoopback = result.sandbox === 'bubblewrap' && result.name !== 'setup' && settings.network === 'none';
  if (hasPrivateLoopback && mentionsRefusedConnection(text)) {
    // Low ports such as 22 and 80 occur as numbers in any project.
    const ports = listListeningPorts().filter((port) => port >= 1024 && !settings.ports.includes(port));
    const mentionedPorts = await listMentioned(ports.map(String));
    if (mentionedPorts.length > 0) return createPortCause(mentionedPorts.map(Number));
  }
  const suspectPaths = await listSuspectFiles(root, commit, text);
  const suspectVariables = await listMentioned(listWithheldVariables(settings));
  const suspects: Suspect[] = [
    ...suspectPaths.map((path) => ({ path })),
    ...suspectVariables.map((variable) => ({ variable })),
  ];
  if (suspects.length === 0) return undefined;
  const listPaths = (items: Suspect[]): string[] => items.flatMap((item) => ('path' in item ? [item.path] : []));
  const listVariables = (items: Suspect[]): string[] =>
    items.flatMap((item) => ('variable' in item ? [item.variable] : []));
  const runWithItems = (items: Suspect[]): Promise<GateResult | undefined> =>
    runWith({
      includedPaths: listPaths(items),
      variables: Object.fromEntries(listVariables(items).map((name) => [name, PLACEHOLDER_VALUE])),
    });
  // A run that gets as far as a denial has got past the first failure.
  const isPastFailure = (failure: GateResult | undefined): boolean => !failure || failure.cause !== undefined;

  const failure = await runWithItems(suspects);
  if (isPastFailure(failure)) {
    const neededItems = await findNeededItems(suspects, async (items) => isPastFailure(await runWithItems(items)));
    const paths = listPaths(neededItems);
    return paths.length > 0 ? createIgnoredFileCause(paths) : createVariableCause(listVariables(neededItems));
  }
  const laterOutput = failure?.log ? await readLogTail(storeDir, failure.log, OUTPUT_LENGTH) : '';
  const missingPaths = suspectPaths.filter(
    (path) => reportsMissingFile(text, path) && !reportsMissingFile(laterOutput, path),
  );
  return missingPaths.length > 0 ? createIgnoredFileCause(missingPaths) : undefined;
}
