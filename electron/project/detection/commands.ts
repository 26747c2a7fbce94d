import { posix } from 'node:path';
import type { Violation } from '#shared/contracts/violations.ts';
import { parseInvocations } from '../files/invocations.ts';
import { LOCKFILE_NAMES } from '../files/manifests.ts';
import { parseScripts } from '../files/package-json.ts';
import { REPOSITORY_FILE } from '../files/settings-file.ts';
import { cargo } from './cargo.ts';
import { go } from './go.ts';
import { javascript } from './javascript.ts';
import { make } from './make.ts';
import { findNestedSettings } from './nested-settings.ts';
import { openProject, quoteArgument, type Detected, type Ecosystem, type Project } from './project.ts';
import { python } from './python.ts';
import { listProjectDirectories, listTrackedFiles, type TrackedFiles } from './subdirectories.ts';

const LANGUAGES = [javascript, python, cargo, go];
const GO_TEST_SUFFIX = '_test.go';
const MAX_SUBPROJECT_COUNT = 30;

export interface Detection {
  commands: Detected;
  warnings: Violation[];
}

interface Scan {
  root: Project;
  files: TrackedFiles;
  platform: string;
  warnings: Violation[];
}

interface Subproject {
  directory: string;
  commands: Detected;
}

/** `go test` fails in a module without packages, such as one that only pins tools. */
function hasGoTests(files: TrackedFiles, directory: string): boolean {
  return [...files].some(
    ([path, names]) => `${path}/`.startsWith(`${directory}/`) && names.some((name) => name.endsWith(GO_TEST_SUFFIX)),
  );
}

/** Returns the projects of `ecosystem` below the root that belong to no project above them. */
async function findSubprojects(scan: Scan, ecosystem: Ecosystem): Promise<Subproject[]> {
  const { root, files, platform } = scan;
  const parents = [root];
  const subprojects: Subproject[] = [];
  for (const directory of listProjectDirectories(files, ecosystem.manifests)) {
    const coverage = parents
      .filter((parent) => parent === root || directory.startsWith(`${parent.directory}/`))
      .map(async (parent) =>
        ecosystem.covers(parent, posix.relative(parent.directory, directory), files.get(directory) ?? []),
      );
    if ((await Promise.all(coverage)).includes(true)) continue;
    if (subprojects.length === MAX_SUBPROJECT_COUNT) {
      const message = `detection stopped after ${MAX_SUBPROJECT_COUNT} projects, before ${directory}. Set "setup" and "test" in ${REPOSITORY_FILE} to cover them all`;
      scan.warnings.push({ path: 'test', message });
      break;
    }
    const project = await openProject(root.root, directory);
    const commands = await ecosystem.detect(project, platform);
    parents.push(project);
    const lacksTests = ecosystem === go && !hasGoTests(files, directory);
    subprojects.push({ directory, commands: lacksTests ? { setup: commands.setup } : commands });
  }
  return subprojects;
}

/** Returns `commands` changed to run in `directory` and to leave the shell's working directory as it was. */
function runInDirectory({ directory, commands }: Subproject, platform: string): Detected {
  const path = directory.startsWith('-') ? `./${directory}` : directory;
  const wrap = (command: string): string =>
    platform === 'win32'
      ? `pushd "${path.replaceAll('/', '\\')}" && ${command} && popd`
      : `(cd ${quoteArgument(path, platform)} && ${command})`;
  return Object.fromEntries(Object.entries(commands).map(([name, command]) => [name, command && wrap(command)]));
}

/** A subproject that the root's own commands enter contributes only its `setup`, and one without tests nothing else. */
async function detectSubprojects(scan: Scan, isTestedByMake: boolean): Promise<Detected[]> {
  const scripts = parseScripts(await scan.root.read('package.json'));
  const isEnteredBy = (script: string, directory: string): boolean =>
    parseInvocations(scripts[script] ?? '', '.').some(
      (invocation) => posix.relative(invocation.directory, directory) === '',
    );
  const subprojects = await Promise.all(LANGUAGES.map((language) => findSubprojects(scan, language)));
  return subprojects.flat().flatMap(({ directory, commands }) => {
    const isTestedByRoot = isTestedByMake || isEnteredBy('test', directory);
    if (commands.test && !isTestedByRoot) return [runInDirectory({ directory, commands }, scan.platform)];
    if (!isTestedByRoot && !isEnteredBy('build', directory)) return [];
    return [runInDirectory({ directory, commands: { setup: commands.setup } }, scan.platform)];
  });
}

function joinCommands(parts: readonly Detected[]): Detected {
  const join = (select: (part: Detected) => string | undefined): string =>
    parts.map(select).filter(Boolean).join(' && ');
  const commands = {
    setup: join(({ setup }) => setup),
    build: join(({ build }) => build),
    test: join(({ test }) => test),
    testQuick: parts.some(({ testQuick }) => testQuick) ? join(({ test, testQuick }) => testQuick ?? test) : '',
  };
  return Object.fromEntries(Object.entries(commands).filter(([, command]) => command !== ''));
}

/**
 * Detects the commands of the checkout at `checkoutRoot` from its files and git's index. It runs nothing of the project.
 * Each language and each subproject contributes its commands; make is the fallback where no language has tests.
 */
export async function detectCommands(checkoutRoot: string, platform: string = process.platform): Promise<Detection> {
  const manifests = [...LANGUAGES, make].flatMap((ecosystem) => ecosystem.manifests);
  const [root, files] = await Promise.all([
    openProject(checkoutRoot),
    listTrackedFiles(checkoutRoot, [...manifests, ...LOCKFILE_NAMES, GO_TEST_SUFFIX, REPOSITORY_FILE]),
  ]);
  const scan = { root, files, platform, warnings: findNestedSettings(root, files) };
  const parts = await Promise.all(LANGUAGES.map(async (language) => language.detect(root, platform)));
  if (root.names.includes('.gitmodules')) parts.unshift({ setup: 'git submodule update --init --recursive' });
  const hasTests = (): boolean => parts.some(({ test }) => test);
  const makeCommands = hasTests() ? {} : await make.detect(root, platform);
  parts.push(makeCommands, ...(await detectSubprojects(scan, makeCommands.test !== undefined)));
  if (!hasTests()) {
    const tested = (await findSubprojects(scan, make)).filter(({ commands }) => commands.test);
    parts.push(...tested.map((subproject) => runInDirectory(subproject, platform)));
  }
  return { commands: joinCommands(parts), warnings: scan.warnings };
}
