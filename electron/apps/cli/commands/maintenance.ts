import prettyBytes from 'pretty-bytes';
import type { DiskUse } from '#shared/api/settings.ts';
import { listChangedSandboxSettings } from '#shared/domain/sandbox-settings.ts';
import { formatList, pluralize } from '#shared/util/text.ts';
import type { Options } from '../options.ts';
import { runInSession } from '../session.ts';
import { styleDim, printResult } from '../terminal/output.ts';
import { escapeControls } from '../terminal/safe-text.ts';
import { formatTable } from '../terminal/table.ts';

const getTotalBytes = (use: DiskUse): number => use.workspaceBytes + use.recordBytes + use.journalBytes;

export function collectGarbage(options: Options): Promise<void> {
  return runInSession(options, async ({ api, repo }) => {
    const { before, after } = await api.disk.free({ repo });
    const freed = prettyBytes(Math.max(0, getTotalBytes(before) - getTotalBytes(after)));
    printResult(options, { before, after }, () => [
      `Freed ${freed}. Jefe now uses ${prettyBytes(getTotalBytes(after))} here, with ${pluralize(after.workspaces, 'workspace')}. Unmerged changes are retained.`,
      ...after.retainedWorkspaces.map(({ path, items }) =>
        escapeControls(
          `${path} has the only copy of ${formatList(items, 10)}. Delete the directory when you no longer need that.`,
        ),
      ),
    ]);
  });
}

export function trustRepository(options: Options): Promise<void> {
  return runInSession(options, async ({ api, repo }) => {
    const { setup, build, test, testQuick, checks, sandbox } = (await api.settings.trust({ repo })).effective;
    const commands = Object.entries({ setup, build, test, testQuick, ...checks }).filter(([, command]) => command);
    printResult(options, { commands: Object.fromEntries(commands), sandbox }, () => [
      'Jefe may now run this repository’s commands and agents.',
      ...formatTable(
        [...commands, ...listChangedSandboxSettings(sandbox)].map(([name, command]) => [
          styleDim(name),
          escapeControls(command),
        ]),
        '  ',
      ),
    ]);
  });
}
