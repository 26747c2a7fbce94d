import { posix } from 'node:path';
import { parse } from 'shell-quote';

/** Something of the project's that a command line runs. `directory` is where it runs, from the repository's root. */
export type Invocation = { directory: string } & (
  | { kind: 'file'; path: string }
  /** `name` may be a glob. `everywhere` means in any package of a monorepo. */
  | { kind: 'script'; name: string; everywhere: boolean }
  | { kind: 'install' }
  | { kind: 'make'; goals: string[]; makefile: string | undefined }
);

/** Matches the assignments, keywords and wrappers that precede the program. */
const COMMAND_PREFIX =
  /^(\w+=.*|-.*|\d+\w?|[!{]|if|then|else|elif|do|while|env|exec|time|timeout|nice|xvfb-run|cross-env|dotenv|npx|bunx|corepack|c8|nyc|uv|poetry|pipenv|pdm|run)$/s;
const INTERPRETER =
  /^(node|tsx|ts-node|deno|zx|(ba|z|da)?sh|source|\.|python[\d.]*|coverage|ruby|perl|pwsh|powershell)$/;
const PRELOADS = ['--import', '--require', '-r', '--loader', '--test-reporter', '--env-file'];
const DIRECTORY_OPTIONS = ['-C', '--prefix', '--dir', '--cwd', '--directory'];
const FILTER_OPTIONS = ['--filter', '-F', '--workspace', '-w', 'workspace'];
const EVERYWHERE = /^(-r|-ws?|-F|--recursive|--workspaces?|--filter|workspaces?)(=|$)/;
/** Tools that take their whole list of jobs from one file. */
const JOB_FILES: Record<string, string[]> = { just: ['justfile', 'Justfile'], task: ['Taskfile.yml', 'Taskfile.yaml'] };

function splitSimpleCommands(text: string): string[][] {
  const commands: string[][] = [];
  // `${…}` may contain syntax that the parser rejects, and what it stands for is not known here anyway.
  for (const line of text
    .replace(/\\\r?\n/g, ' ')
    .replace(/\$\{[^}\n]*\}?/g, '$X')
    .split(/\r?\n/)) {
    commands.push([]);
    for (const entry of parse(line, () => '$')) {
      if (typeof entry === 'string') commands.at(-1)?.push(entry);
      else if ('pattern' in entry) commands.at(-1)?.push(entry.pattern);
      else commands.push([]);
    }
  }
  return commands.filter((words) => words.length > 0);
}

function getOptionValues(args: string[], options: string[]): string[] {
  return args.flatMap((word, index) => {
    const [name = '', value = args[index + 1]] = word.split('=');
    return options.includes(name) && value ? [value] : [];
  });
}

/** The arguments that are neither options nor the values of these options. */
function getOperands(args: string[], options: string[]): string[] {
  return args.filter((word, index) => !word.startsWith('-') && !options.includes(args[index - 1] ?? ''));
}

function createFileInvocations(paths: (string | undefined)[], directory: string): Invocation[] {
  // A variable at the start most often stands for the directory that the script is in.
  const relativePaths = paths.flatMap((path) =>
    path && !path.startsWith('/') ? [path.replace(/^.*\$[^/]*\//, '')] : [],
  );
  return relativePaths.map((path) => ({ kind: 'file', path: posix.join(directory, path), directory }));
}

function parseInterpreterCall(program: string, args: string[], directory: string): Invocation[] {
  const [inline] = getOptionValues(args, program === 'node' ? ['-e', '-p', '--eval'] : ['-c', '-ec', '-lc']);
  if (inline !== undefined) return program.endsWith('sh') ? parseInvocations(inline, directory) : [];
  const [module] = getOptionValues(args, ['-m']).map((name) => name.replaceAll('.', '/'));
  if (module)
    return createFileInvocations(
      [`${module}.py`, `${module}/__main__.py`, ...getOptionValues(args, ['-c'])],
      directory,
    );
  if (args[0] === '--check' || args[0] === '-n') return [];
  const script = getOperands(args, PRELOADS).find((word) => word !== 'run');
  const completed = program === 'node' && script && !posix.extname(script) ? `${script}.js` : undefined;
  return [
    ...createFileInvocations([...getOptionValues(args, PRELOADS), script, completed], directory),
    ...createScriptInvocations(getOptionValues(args, ['--run']), directory),
  ];
}

function createScriptInvocations(names: string[], directory: string, everywhere: boolean = false): Invocation[] {
  return names.map((name) => ({ kind: 'script', name, everywhere, directory }));
}

function parsePackageManagerCall(args: string[], directory: string): Invocation[] {
  const words = getOperands(args, [...DIRECTORY_OPTIONS, ...FILTER_OPTIONS]);
  const [verb = 'install', ...rest] = words.filter((word) => !/^(workspaces?|foreach|run|run-script)$/.test(word));
  if (/^(install|i|ci)$/.test(verb)) return [{ kind: 'install', directory }];
  const after = args.slice(args.indexOf(verb) + 1);
  if (/^(exec|x|dlx)$/.test(verb)) return parseCommand(after, directory);
  const everywhere = args.some((word) => EVERYWHERE.test(word));
  // Yarn, pnpm and bun run a program or a file where there is no script of that name.
  const otherwise =
    rest.length > 0 || verb.includes('.')
      ? [...createFileInvocations([verb], directory), ...parseCommand([verb, ...after], directory)]
      : [];
  return [...createScriptInvocations([verb === 't' ? 'test' : verb], directory, everywhere), ...otherwise];
}

function parseCommand(words: string[], from: string): Invocation[] {
  const start = words.findIndex((word) => !COMMAND_PREFIX.test(word));
  const [first = '', ...args] = start < 0 ? [] : words.slice(start);
  const program = posix.basename(first);
  const directory = posix.join(from, getOptionValues(args, DIRECTORY_OPTIONS)[0] ?? '');
  if (INTERPRETER.test(program)) return parseInterpreterCall(program, args, from);
  if (/^(npm|pnpm|yarn|bun)$/.test(program)) return parsePackageManagerCall(args, directory);
  if (/^(turbo|nx|lerna)$/.test(program))
    return createScriptInvocations(
      [...getOperands(args, []), ...getOptionValues(args, ['--target', '-t'])],
      from,
      true,
    );
  if (/^(npm-run-all2?|run-[sp])$/.test(program)) return createScriptInvocations(getOperands(args, []), from);
  if (program === 'concurrently')
    return args.flatMap((each) => parseInvocations(each.replace(/^(\w+):/, '$1 run '), from));
  if (/^g?make$/.test(program)) {
    const goals = getOperands(args, [...DIRECTORY_OPTIONS, '-f']).filter((word) => !/=|^\d+$/.test(word));
    return [{ kind: 'make', goals, makefile: getOptionValues(args, ['-f', '--file'])[0], directory }];
  }
  const jobFiles = Object.hasOwn(JOB_FILES, program) ? (JOB_FILES[program] ?? []) : [];
  const settings = getOptionValues(args, [
    '--config',
    '--require',
    ...(/jest|vitest|pytest|playwright/.test(program) ? ['-c'] : []),
  ]);
  return createFileInvocations(
    [first.includes('/') || /\.(cmd|bat|ps1)$/.test(first) ? first : undefined, ...jobFiles, ...settings],
    from,
  );
}

/** Reads shell text as far as that can be done without running it. */
export function parseInvocations(text: string, from: string): Invocation[] {
  let directories = [from];
  return splitSimpleCommands(text).flatMap((words) => {
    const [program, destination = '$'] = words;
    // An earlier `cd` may have ended with its subshell, so the path counts from both directories.
    if ((program === 'cd' || program === 'pushd') && !destination.includes('$'))
      directories = [directories[0] ?? from, from].map((base) => posix.join(base, destination.replaceAll('\\', '/')));
    return [...new Set([...directories, from])].flatMap((each) => parseCommand(words, each));
  });
}
