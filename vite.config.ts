import { join } from 'node:path';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { distDirectory, packageRoot } from './electron/platform/fs/locations.ts';

export default defineConfig({
  root: join(packageRoot, 'renderer'),
  base: './',
  plugins: [react(), tailwindcss()],
  worker: { format: 'es' },
  build: {
    outDir: join(distDirectory, 'renderer'),
    emptyOutDir: true,
    // The Content-Security-Policy allows no fonts from data: URLs.
    assetsInlineLimit: 0,
    // The page is read from the local disk, so download size is no concern.
    reportCompressedSize: false,
    chunkSizeWarningLimit: 2_000,
    // React's libraries carry directives for compilers that this build does not use.
    rolldownOptions: { onLog: (level, log, handle) => log.code !== 'MODULE_LEVEL_DIRECTIVE' && handle(level, log) },
  },
});
