import { join, resolve } from 'node:path';
import { packageRoot } from '#electron/platform/fs/locations.ts';

/** Tailwind writes its own styles into the page without their passing through the bundler. */
const INLINED = ['node_modules/tailwindcss/index.css'];

/** Returns the files that went into the dashboard. */
export async function buildRenderer(): Promise<string[]> {
  const vite = await import('vite');
  const built = await vite.build({ configFile: join(packageRoot, 'vite.config.ts'), logLevel: 'warn' });
  const outputs = [built].flat().flatMap((result) => ('output' in result ? result.output : []));
  const files = outputs.flatMap((output) =>
    output.type === 'chunk'
      ? output.moduleIds.filter((id) => !id.startsWith('\0'))
      : output.originalFileNames.map((file) => resolve(packageRoot, 'renderer', file)),
  );
  return [...files, ...INLINED];
}
