import { listChangedPaths } from '#shared/domain/change.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import { formatList } from '#shared/util/text.ts';
import { createFileMatcher } from '#shared/util/globs.ts';
import type { StaticGateInput } from './gate-input.ts';
import { listManifests } from '#electron/project/files/manifests.ts';

function evaluateUnboundedScope(paths: readonly string[], otherChanges: StaticGateInput['otherChanges']): GateResult {
  const own = new Set(paths);
  const overlaps = otherChanges.flatMap(({ id, paths: theirs }) =>
    theirs.filter((path) => own.has(path)).map((path) => ({ id, path })),
  );
  const others = formatList([...new Set(overlaps.map(({ id }) => id))]);
  return {
    name: 'scope',
    status: 'not_checked',
    summary: `The task names no "files"${others && `; it changed the same files as ${others}`}`,
    findings: overlaps.map(({ id, path }) => ({ message: `Also changed by ${id}`, path })),
  };
}

export function evaluateScopeGate({ requirements, files, otherChanges }: StaticGateInput): GateResult {
  const paths = listChangedPaths(files);
  if (requirements.files === null) return evaluateUnboundedScope(paths, otherChanges);
  if (paths.length === 0) return { name: 'scope', status: 'not_checked', summary: 'No file changed' };
  const allowed = createFileMatcher(requirements.files);
  const outside = paths.filter((path) => !allowed(path) && !listManifests(path, paths).some(allowed));
  const bounds = formatList(requirements.files);
  if (outside.length === 0) return { name: 'scope', status: 'passed', summary: `Every change is inside ${bounds}` };
  return {
    name: 'scope',
    status: 'failed',
    summary: `Changed outside its files (${bounds}): ${formatList(outside)}`,
    findings: outside.map((path) => ({ message: "Outside the task's files", path })),
  };
}
