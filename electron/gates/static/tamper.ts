import type { Change, ChangedFile } from '#shared/domain/change.ts';
import type { Finding, GateResult } from '#shared/domain/gate.ts';
import { formatList } from '#shared/util/text.ts';
import { listNamedCommands } from '#electron/project/settings/describe.ts';
import type { StaticGateInput } from './gate-input.ts';
import { readObject } from '#electron/platform/git/objects.ts';
import { findChangedScripts } from './tamper/scripts.ts';
import { findChangedSettings } from './tamper/settings.ts';
import type { Sides } from './tamper/sides.ts';
import { findWeakenedTests } from './tamper/tests.ts';

/** Finds what `change` does to the tests, scripts and settings that verify it. docs/gates.md has the list. */
export async function findTampering(
  root: string,
  change: Change,
  files: ChangedFile[],
  commands: string[],
): Promise<Finding[]> {
  const reader = (commit: string) => async (path: string) => (await readObject(root, commit, path)).text;
  const sides: Sides = { files, readBefore: reader(change.base), readAfter: reader(change.head) };
  const found = await Promise.all([
    findChangedSettings(sides),
    findChangedScripts(sides, commands),
    findWeakenedTests(sides),
  ]);
  return found.flat();
}

export async function evaluateTamperGate({
  repository,
  requirements,
  candidate,
  files,
  commands,
}: StaticGateInput): Promise<GateResult> {
  if (files.length === 0) return { name: 'tamper', status: 'not_checked', summary: 'No file changed' };
  const lines = [...listNamedCommands(commands).map(([, command]) => command), requirements.verify ?? ''];
  const findings = await findTampering(repository.root, candidate, files, lines);
  if (findings.length === 0) {
    return {
      name: 'tamper',
      status: 'passed',
      summary: 'No test was weakened, and no script or setting of a gate changed',
    };
  }
  const summary = formatList(
    findings.map(({ path, message }) => `${path}: ${message}`),
    1,
  );
  return { name: 'tamper', status: 'flagged', summary, findings };
}
