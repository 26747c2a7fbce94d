import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build, type ExternalOption } from 'rolldown';
import { distDirectory, packageRoot } from '#electron/platform/fs/locations.ts';

interface Program {
  source: string;
  format: 'cjs' | 'esm';
  external?: ExternalOption;
}

/**
 * Built one by one: a shared build would split the command line's startup code into many more files.
 * CommonJS starts sooner: an `import` of one of Node's own modules loads all that the module would load lazily.
 */
const PROGRAMS: Record<string, Program> = {
  'cli-main': { source: 'electron/apps/cli/main.ts', format: 'cjs' },
  main: { source: 'electron/apps/desktop/shell/main.ts', format: 'cjs', external: 'electron' },
  // A sandboxed preload cannot be an ES module or load a second file.
  preload: { source: 'electron/apps/desktop/shell/preload.ts', format: 'cjs', external: 'electron' },
  // sql.js finds its wasm beside its own script.
  'history-worker': { source: 'electron/registry/history-worker.ts', format: 'esm', external: 'sql.js' },
  // Its schemas are composed with the importer's own zod.
  contracts: { source: 'shared/contracts/index.ts', format: 'esm', external: /^zod(\/|$)/ },
};

/** The compile cache (Node 22.8 and later) serves only modules that are loaded after it is turned on. */
const LAUNCHER = `#!/usr/bin/env node
import module from 'node:module';
module.enableCompileCache?.();
module.createRequire(import.meta.url)('./cli-main.cjs');
`;

async function removeOldBundles(): Promise<void> {
  const bundles = (await readdir(distDirectory)).filter((name) => /\.c?js$/.test(name));
  await Promise.all(bundles.map((name) => rm(join(distDirectory, name))));
}

async function buildProgram(name: string, { source, format, external }: Program): Promise<string[]> {
  const extension = format === 'cjs' ? 'cjs' : 'js';
  const { output } = await build({
    cwd: packageRoot,
    input: source,
    platform: 'node',
    external,
    transform: { target: 'node20' },
    // Some packages publish a UMD `main` whose requires no bundler can follow.
    resolve: { mainFields: ['module', 'main'] },
    // A package that is not found would otherwise be left as an import that fails at run time.
    onLog: (level, log, handle) => handle(log.code === 'UNRESOLVED_IMPORT' ? 'error' : level, log),
    output: {
      dir: distDirectory,
      format,
      strict: format === 'cjs' || 'auto',
      dynamicImportInCjs: false,
      entryFileNames: `${name}.${extension}`,
      chunkFileNames: `${name}-[name]-[hash].${extension}`,
      // Names stay, so that a stack trace in a bug report can be read.
      minify: { compress: true, mangle: false },
      comments: false,
    },
  });
  return output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
}

/** Returns the files that went into the bundles. */
export async function buildNode(): Promise<string[]> {
  await mkdir(distDirectory, { recursive: true });
  await removeOldBundles();
  const files = await Promise.all(Object.entries(PROGRAMS).map(([name, program]) => buildProgram(name, program)));
  await writeFile(join(distDirectory, 'cli.js'), LAUNCHER, { mode: 0o755 });
  return files.flat();
}
