import { posix } from 'node:path';
import { quoteArgument, type Detected, type Ecosystem, type Project } from './project.ts';

/** Returns the directories in the `use` directives of `goWork`, except those outside its own directory. */
function listWorkspaceModules(goWork: string): string[] {
  const directives = goWork.replace(/\/\/.*/g, '').matchAll(/^\s*use\b\s*(?:\(([^)]*)\)|(.+))/gm);
  return [...directives]
    .flatMap(([, block, single]) => (block ?? single ?? '').match(/"[^"]*"|`[^`]*`|\S+/g) ?? [])
    .map((token) => posix.normalize(token.replace(/^["`]|["`]$/g, '')).replace(/\/$/, ''))
    .filter((directory) => !/^(\.\.(\/|$)|\/|\w:)/.test(directory));
}

async function detectGo({ names, read }: Project, platform: string): Promise<Detected> {
  const isWorkspace = names.includes('go.work');
  const modules = isWorkspace ? listWorkspaceModules(await read('go.work')) : names.includes('go.mod') ? ['.'] : [];
  if (modules.length === 0) return {};
  const patterns = modules.map((directory) => quoteArgument(`./${posix.join(directory, '...')}`, platform)).join(' ');
  // For a single main package, go writes an executable whose name may be that of the module's directory.
  const output = isWorkspace ? `-o ${platform === 'win32' ? 'NUL' : '/dev/null'} ` : '';
  // With vendored modules, only the toolchain that go.mod names remains to be downloaded.
  const isVendored = (await read('vendor/modules.txt')) !== '' && names.includes('vendor');
  return {
    setup: isVendored ? 'go version' : 'go mod download',
    build: `go build ${output}${patterns}`,
    test: `go test ${patterns}`,
  };
}

export const go: Ecosystem = {
  manifests: ['go.mod', 'go.work'],
  detect: detectGo,
  // `./...` skips nested modules. Under a go.work, go rejects to run in a module that is not listed.
  covers: ({ names }, _subdirectory, trackedNames) => names.includes('go.work') && !trackedNames.includes('go.work'),
};
