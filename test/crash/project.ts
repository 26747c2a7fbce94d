import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shell-quote';
import { commitFiles, runGit, makeTempDirectory, writeFiles } from '#test/support/repository.ts';

/** In the order that they merge. */
export const MERGED_TASK_IDS = ['edit', 'follow', 'hasty'];
export const REJECTED_TASK_ID = 'unwanted';

const USERS_FILES = {
  'staged.md': 'staged, then edited\n',
  'edited.md': 'edited\n',
  'new.md': 'new\n',
  '.env': 'A=1\n',
};

const task = (id: string, more = {}) => {
  return { id, role: 'developer', scope: `Write ${id}`, expectedArtifacts: ['diff'], files: [`src/${id}.*`], ...more };
};

function createPlan(withRejectedTask: boolean) {
  const tasks = [
    // Its files overlap those of `edit`, which therefore starts on top of it.
    ...(withRejectedTask ? [task(REJECTED_TASK_ID, { files: ['src/unwanted.*', 'src/old.md'] })] : []),
    task('edit', { files: ['src/edit.*', 'src/old.md'] }),
    task('follow', { dependsOn: ['edit'] }),
    task('hasty'),
  ];
  return { schemaVersion: '1.0.0', planId: 'crash', goal: 'Survive a crash', tasks };
}

const script = (name: string, witness: string) => ['sh', join(import.meta.dirname, name), witness];
const shellLine = (name: string, witness: string) => quote(script(name, witness));

/** Git holds its locks for a millisecond or two. A filter, such as LFS has, stretches that enough to aim at. */
function slowDownMerge(root: string, witness: string) {
  const pause = `if [ "$PWD" = '${root}' ]; then ${shellLine('step.sh', witness)} checkout $PPID; sleep 0.04; fi`;
  runGit(root, 'config', 'filter.slow.smudge', `${pause}; cat`);
  writeFiles(root, { '.git/info/attributes': '*.done filter=slow\n' });
}

/** A repository in the middle of its user's work, and a plan for it. All that a round starts names `directory`. */
export function createProject(withRejectedTask: boolean) {
  const directory = makeTempDirectory('crash');
  const [root, witness, planFile] = [join(directory, 'repo'), join(directory, 'witness'), join(directory, 'plan.json')];
  const settings = {
    test: shellLine('gate.sh', witness),
    sandbox: { allowWrite: [witness] },
    agents: { script: { type: 'command', command: script('agent.sh', witness) } },
    defaultAgent: 'script',
  };
  writeFiles(directory, { witness: '', 'plan.json': JSON.stringify(createPlan(withRejectedTask)) });
  mkdirSync(root);
  runGit(root, 'init', '-q', '-b', 'main');
  const start = commitFiles(root, {
    'jefe.json': JSON.stringify(settings),
    '.gitignore': '.env\n',
    'staged.md': 'first\n',
    'edited.md': 'first\n',
    'src/edit.txt': 'first\n',
    'src/old.md': 'Soon to go.\n',
  });
  writeFiles(root, { 'staged.md': 'staged\n' });
  runGit(root, 'add', 'staged.md');
  writeFiles(root, USERS_FILES);
  slowDownMerge(root, witness);
  const storeDir = join(root, '.git', 'jefe');
  return { directory, root, storeDir, witness, planFile, start, env: { JEFE_HOME: join(directory, 'home') } };
}

export type Project = ReturnType<typeof createProject>;

/** What the agents, gates and git said that they did, as the words of each line. */
export const readWitnessLog = ({ witness }: Project) =>
  readFileSync(witness, 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((line) => line.split(' '));

export const readUserFiles = ({ root }: Project) =>
  Object.keys(USERS_FILES).map((path) => readFileSync(join(root, path), 'utf8'));

/** All that the user would see of their own work. */
export function snapshotUserCheckout(project: Project) {
  const readGit = (...args: string[]) => runGit(project.root, '--no-optional-locks', ...args);
  return {
    files: readUserFiles(project),
    status: readGit('status', '--porcelain', '--branch', '--ignored', '--show-stash'),
    staged: readGit('diff', '--cached'),
  };
}
