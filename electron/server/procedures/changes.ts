import { LINES_PER_PAGE } from '#shared/api/diff-pages.ts';
import type { Engine } from '#electron/engine/engine.ts';
import { maskSecretsDeep } from '#electron/platform/secrets/mask.ts';
import { readImageDataUrl } from '#electron/queries/diff/images.ts';
import { readMaskedLines } from '#electron/queries/diff/masked-lines.ts';
import { openDiff } from '#electron/queries/diff/diff-cache.ts';
import { streamPatchText } from '#electron/queries/diff/patch-text.ts';
import { getSelectedChange, type ChangeChoice, type ChosenChange } from '#electron/queries/diff/task-change.ts';
import { owner } from './base.ts';

function getTaskChange(engine: Engine, input: ChangeChoice & { key: string }): Promise<ChosenChange> {
  return getSelectedChange(engine.repository, engine.registry.getTask(input.key), input);
}

export const changes = {
  view: owner.changes.view.handler(async ({ input, context: { engine } }) => {
    const change = await getTaskChange(engine, input);
    const { files, lines } = await openDiff(engine.repository.root, change);
    return {
      ...change,
      files: await maskSecretsDeep(files),
      firstPage: await readMaskedLines(lines, 0, LINES_PER_PAGE),
    };
  }),
  page: owner.changes.page.handler(async ({ input, context: { engine } }) => {
    const { lines } = await openDiff(engine.repository.root, input);
    return readMaskedLines(lines, input.page * LINES_PER_PAGE, (input.page + 1) * LINES_PER_PAGE);
  }),
  image: owner.changes.image.handler(async ({ input, context: { engine } }) => {
    const { files } = await openDiff(engine.repository.root, input);
    return readImageDataUrl(engine.repository.root, files[input.file], input.side);
  }),
  patch: owner.changes.patch.handler(async ({ input, context: { engine } }) =>
    streamPatchText(await openDiff(engine.repository.root, await getTaskChange(engine, input))),
  ),
};
