import { stat } from 'node:fs/promises';
import { UserError } from '#shared/util/errors.ts';
import { LIMITS } from '#shared/util/limits.ts';
import { findSafePath } from '#electron/platform/fs/subpaths.ts';

async function resolveAttachment(path: string, directories: readonly string[]): Promise<string> {
  const found = await findSafePath(directories, path);
  if (found === null)
    throw new UserError(`${path} was not found in ${directories.join(' or ')}. Check the path.`, {
      code: 'attachment_not_found',
    });
  const stats = await stat(found);
  if (!stats.isFile()) throw new UserError(`${path} is not a file. Attach an image or a PDF.`);
  if (stats.size <= LIMITS.attachmentBytes) return found;
  throw new UserError(`${path} is larger than ${LIMITS.attachmentBytes / 2 ** 20} MiB. Attach a smaller file.`);
}

/** The real paths of a task's attachments, each sought beside the plan and then in the repository. */
export function resolveAttachments(paths: readonly string[], directory: string, root: string): Promise<string[]> {
  const directories = [...new Set([directory, root])];
  return Promise.all(paths.map((path) => resolveAttachment(path, directories)));
}
