import type { Finding, GateResult } from '#shared/domain/gate.ts';
import { pluralize, formatList } from '#shared/util/text.ts';
import { getLineNumber } from '#electron/platform/text/text-files.ts';
import type { StaticGateInput } from './gate-input.ts';
import { readObject } from '#electron/platform/git/objects.ts';
import { findWithdrawnLines } from './withdrawn-lines.ts';

const MARKER = /^(?:<{7,}|>{7,})(?: |\r?$)/gm;

/** A file may show markers on purpose, as a manual does; only more of them than `base` has are left over. */
async function findConflictMarkers({ repository, candidate }: StaticGateInput, path: string): Promise<Finding[]> {
  const [before = [], after = []] = await Promise.all(
    [candidate.base, candidate.head].map(async (commit) => [
      ...(await readObject(repository.root, commit, path)).text.matchAll(MARKER),
    ]),
  );
  const [first] = after;
  if (!first || after.length <= before.length) return [];
  return [{ message: 'A conflict marker is still here', path, line: getLineNumber(first.input, first.index) }];
}

function createFailedResult(problem: string, findings: Finding[]): GateResult {
  const paths = formatList(findings.map(({ path = '' }) => path));
  return { name: 'changes', status: 'failed', summary: `${problem} ${paths}`, findings };
}

export async function evaluateChangesGate(input: StaticGateInput): Promise<GateResult> {
  const { requirements, files } = input;
  if (files.length === 0) {
    return requirements.readOnly
      ? { name: 'changes', status: 'passed', summary: 'No file changed, as a read-only task requires' }
      : { name: 'changes', status: 'failed', summary: 'The task should change files, and none changed' };
  }
  if (requirements.readOnly) {
    const findings = files.map(({ path, status }) => ({ message: `A read-only task ${status} this file`, path }));
    return createFailedResult('The task is read-only, and changed', findings);
  }
  const markers = (
    await Promise.all(requirements.conflictedPaths.map((path) => findConflictMarkers(input, path)))
  ).flat();
  if (markers.length > 0) return createFailedResult('Conflict markers remain in', markers);
  const findings = await findWithdrawnLines(input);
  const [first] = findings;
  if (first) return { name: 'changes', status: 'flagged', summary: `${first.path}: ${first.message}`, findings };
  return { name: 'changes', status: 'passed', summary: `${pluralize(files.length, 'file')} changed` };
}
