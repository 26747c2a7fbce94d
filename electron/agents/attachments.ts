import { readFile, stat } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import { UserError } from '#shared/util/errors.ts';
import { LIMITS } from '#shared/util/limits.ts';

export interface Attachment {
  path: string;
  kind: 'image' | 'pdf';
  mediaType: string;
  base64: string;
}

const MEDIA_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
  '.pdf': 'application/pdf',
};

export function createUnsupportedAttachmentError(path: string): UserError {
  return new UserError(
    `This agent does not support the attachment ${basename(path)}. Give the task to another agent, or attach a PNG instead.`,
  );
}

export function readAttachments(paths: readonly string[]): Promise<Attachment[]> {
  return Promise.all(
    paths.map(async (path): Promise<Attachment> => {
      const mediaType = MEDIA_TYPES[extname(path).toLowerCase()];
      if (!mediaType)
        throw new UserError(
          `${basename(path)} is not a PNG, JPEG, GIF, WebP or PDF, so it cannot be attached. Commit it and name it in the task.`,
        );
      if ((await stat(path)).size > LIMITS.attachmentBytes)
        throw new UserError(
          `${basename(path)} is over ${LIMITS.attachmentBytes / 2 ** 20} MiB. Attach a smaller file.`,
        );
      const kind = mediaType.startsWith('image/') ? 'image' : 'pdf';
      return { path, kind, mediaType, base64: await readFile(path, 'base64') };
    }),
  );
}
