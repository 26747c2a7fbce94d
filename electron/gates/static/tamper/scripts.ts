import { posix } from 'node:path';
import { listChangedPaths } from '#shared/domain/change.ts';
import type { Finding } from '#shared/domain/gate.ts';
import { createFileMatcher } from '#shared/util/globs.ts';
import { parseScripts } from '#electron/project/files/package-json.ts';
import { hasTestName, isTestFile } from '#electron/project/files/test-files.ts';
import { parseInvocations, type Invocation } from '#electron/project/files/invocations.ts';
import {
  MAKEFILES,
  listMaskableTargets,
  parseMakefile,
  findRules,
  type Makefile,
} from '#electron/project/files/makefile.ts';
import { readBothSides, type Sides } from './sides.ts';
import { readTests } from './test-source.ts';

type InvocationOfKind<Kind> = Extract<Invocation, { kind: Kind }>;

/** What one invocation shows: how it was changed, and what it runs in turn. */
interface Step {
  findings: Finding[];
  next: Invocation[];
}

interface Context extends Sides {
  changed: Set<string>;
  /** The directories that contain changed files, at any depth: the only packages of a monorepo that can matter. */
  directories: string[];
}

const INSTALL_HOOKS = ['preinstall', 'install', 'postinstall', 'prepublish', 'preprepare', 'prepare', 'postprepare'];
const SHELL_SCRIPT = /(\.(ba|z)?sh|(^|\/)[^/.]+)$/;
/** Only by such a file, or by a change to one that exists, can what a command runs be altered. */
const DECLARES_SCRIPTS = /(^|\/)(package\.json|(GNUm|m|M)akefile)$/;

const isInTree = (path: string): boolean => !/^(\.\.(\/|$)|\/)/.test(path);

async function readTexts(context: Context, path: string): Promise<[string, string]> {
  if (!isInTree(path)) return ['', ''];
  if (context.changed.has(path)) return readBothSides(context, path);
  const text = await context.readBefore(path);
  return [text, text];
}

async function followFile(context: Context, { path, directory }: InvocationOfKind<'file'>): Promise<Step> {
  const isShell = SHELL_SCRIPT.test(path);
  const [before = ''] = isShell || context.changed.has(path) ? await readTexts(context, path) : [];
  // A test that a command names is evaluated as a test, so that adding to it is ordinary work.
  const isTest = hasTestName(path) || (isTestFile(path) && readTests(path, before).tests.length > 0);
  const altered = before !== '' && context.changed.has(path) && !isTest;
  const workingDirectories = isShell ? [...new Set([directory, posix.dirname(path)])] : [];
  return {
    findings: altered ? [{ message: 'A gate runs this file, and it changed', path }] : [],
    next: workingDirectories.flatMap((location) => parseInvocations(before, location)),
  };
}

async function followScripts(context: Context, directory: string, pick: (names: string[]) => string[]): Promise<Step> {
  const path = posix.join(directory, 'package.json');
  const [before = {}, after = {}] = (await readTexts(context, path)).map(parseScripts);
  const names = pick(Object.keys(before));
  return {
    findings: names
      .filter((name) => before[name] !== after[name])
      .map((name) => ({
        message: `A gate runs the script "${name}", and it ${name in before ? 'changed' : 'is new'}`,
        path,
      })),
    next: names.flatMap((name) => parseInvocations(before[name] ?? '', directory)),
  };
}

async function followMake(context: Context, { directory, goals, makefile }: InvocationOfKind<'make'>): Promise<Step> {
  const paths = (makefile ? [makefile] : MAKEFILES).map((name) => posix.join(directory, name));
  const texts = await Promise.all(paths.map((path) => readTexts(context, path)));
  const parseSide = (side: number): Makefile => parseMakefile(texts.map((both) => both[side]).find(Boolean) ?? '');
  const [oldMakefile, newMakefile] = [parseSide(0), parseSide(1)];
  const [before = [], after = []] = [oldMakefile, newMakefile].map((parsed) => {
    const rules = findRules(parsed, goals);
    return rules.length > 0 ? [...parsed.rest, ...rules.flatMap(({ lines }) => lines)] : [];
  });
  const path = paths.find((each) => context.changed.has(each));
  const altered = before.length > 0 && before.join('\n') !== after.join('\n');
  const extractCommand = (line: string): string =>
    line
      .replace(/^\t[@+-]*|^[^:=]*[:?+]?=|^[^:]*:[^;]*;/, '')
      .replace(/\$[({]MAKE[)}]/g, 'make')
      .replace(/\$[({](PYTHON|NODE|SHELL)[)}]|^[-s]?include\b/g, 'source');
  const command = `A gate runs "${['make', ...goals].join(' ')}"`;
  const masks = listMaskableTargets(newMakefile, findRules(oldMakefile, goals)).flatMap((target) => {
    const location = `${posix.join(directory, target)}/`;
    const file = context.files.find((each) => each.status !== 'deleted' && `${each.path}/`.startsWith(location));
    return file
      ? [{ message: `${command}, which treats "${target}" as up to date while this exists`, path: file.path }]
      : [];
  });
  return {
    findings: [...(altered ? [{ message: `${command}, and its rules changed`, path }] : []), ...masks],
    next: before.flatMap((line) => parseInvocations(extractCommand(line), directory)),
  };
}

function followInvocation(context: Context, invocation: Invocation): Promise<Step>[] {
  if (invocation.kind === 'file') return [followFile(context, invocation)];
  if (invocation.kind === 'make') return [followMake(context, invocation)];
  const everywhere = invocation.kind === 'install' || invocation.everywhere;
  const directories = new Set([invocation.directory, ...(everywhere ? context.directories : [])]);
  const pick = (names: string[]): string[] =>
    invocation.kind === 'install'
      ? INSTALL_HOOKS
      : names.filter(createFileMatcher([invocation.name])).flatMap((name) => [`pre${name}`, name, `post${name}`]);
  return [...directories].map((directory) => followScripts(context, directory, pick));
}

function listAncestors(path: string): string[] {
  const directory = posix.dirname(path);
  return directory === '.' ? [] : [directory, ...listAncestors(directory)];
}

/** Follows the commands through the scripts of `base`, and reports each one that the change alters. */
export async function findChangedScripts(sides: Sides, commands: readonly string[]): Promise<Finding[]> {
  const paths = listChangedPaths(
    sides.files.filter(({ path, status }) => status !== 'added' || DECLARES_SCRIPTS.test(path)),
  );
  if (paths.length === 0 && !commands.some((command) => command.includes('make'))) return [];
  const context = { ...sides, changed: new Set(paths), directories: [...new Set(paths.flatMap(listAncestors))] };
  const seen = new Set<string>();
  const findings = new Map<string, Finding>();
  let pending = commands.flatMap((command) => parseInvocations(command, '.'));
  while (pending.length > 0) {
    const unvisited = pending.filter(
      (each) => isInTree(each.directory) && seen.size < seen.add(JSON.stringify(each)).size,
    );
    const steps = await Promise.all(unvisited.flatMap((invocation) => followInvocation(context, invocation)));
    for (const finding of steps.flatMap((step) => step.findings)) findings.set(JSON.stringify(finding), finding);
    pending = steps.flatMap((step) => step.next);
  }
  return [...findings.values()];
}
