import { writeFile } from 'node:fs/promises';
import { getErrorMessage, UserError } from '#shared/util/errors.ts';
import { styleDim, printToStderr } from './terminal/output.ts';

export async function saveFile(path: string, content: string): Promise<void> {
  await writeFile(path, content).catch((error: unknown) => {
    throw new UserError(`Cannot write ${path}: ${getErrorMessage(error)}. Choose another path.`, {
      code: 'file_unwritable',
    });
  });
  printToStderr(styleDim(`Wrote ${path}.`));
}
