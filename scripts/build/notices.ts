import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { distDirectory, packageRoot } from '#electron/platform/fs/locations.ts';

export const NOTICES_FILE = join(distDirectory, 'THIRD-PARTY-NOTICES.md');

const PACKAGE_DIRECTORY = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

async function readNotice(directory: string): Promise<string> {
  const { name, version, license } = JSON.parse(await readFile(join(directory, 'package.json'), 'utf8'));
  const files = (await readdir(directory)).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  const texts = await Promise.all(files.map((file) => readFile(join(directory, file), 'utf8')));
  const quoted = texts.map((text) => `~~~~\n${text.trim()}\n~~~~`);
  return [`## ${name} ${version}`, `Licence: ${license ?? 'see below'}`, ...quoted].join('\n\n');
}

/** Writes the licence of each package that one of the bundled files came from. */
export async function buildNotices(bundledFiles: string[]): Promise<void> {
  const directories = bundledFiles.flatMap((file) => PACKAGE_DIRECTORY.exec(file.replaceAll('\\', '/'))?.[0] ?? []);
  const notices = await Promise.all(
    [...new Set(directories)].map((directory) => readNotice(resolve(packageRoot, directory))),
  );
  const sections = ['# Third-party notices', 'Jefe bundles these packages.', ...[...new Set(notices)].sort()];
  await writeFile(NOTICES_FILE, `${sections.join('\n\n')}\n`);
}
