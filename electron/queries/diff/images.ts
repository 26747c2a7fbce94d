import { extname } from 'node:path';
import type { FileDiff } from '#shared/api/changes.ts';
import { UserError } from '#shared/util/errors.ts';
import { runGit } from '#electron/platform/git/run.ts';

/** What Chromium draws. An SVG is text, and is reviewed as text. */
const IMAGE_TYPES: Record<string, string> = {
  '.avif': 'image/avif',
  '.bmp': 'image/bmp',
  '.gif': 'image/gif',
  '.ico': 'image/x-icon',
  '.jpeg': 'image/jpeg',
  '.jpg': 'image/jpeg',
  '.png': 'image/png',
  '.webp': 'image/webp',
};

export function getImageType(path: string): string | undefined {
  return IMAGE_TYPES[extname(path).toLowerCase()];
}

export async function readImageDataUrl(root: string, file: FileDiff | undefined, side: 'old' | 'new'): Promise<string> {
  if (file?.kind !== 'image' || file[`${side}Bytes`] === null) {
    throw new UserError(`The change has no ${side} image at that file index. Reload the diff.`, {
      code: 'image_not_found',
    });
  }
  const { stdout } = await runGit(root, ['cat-file', 'blob', file[`${side}Blob`]]);
  return `data:${getImageType(file.path)};base64,${stdout.toString('base64')}`;
}
