import type { GateResult } from '#shared/domain/gate.ts';
import { pluralize, formatList } from '#shared/util/text.ts';
import { findSecretsInChange } from '#electron/platform/secrets/scan-change.ts';
import { loadIncludedSecrets } from '#electron/workspaces/included-files.ts';
import type { StaticGateInput } from './gate-input.ts';

export async function evaluateSecretsGate({
  repository,
  requirements,
  candidate,
  files,
}: StaticGateInput): Promise<GateResult> {
  if (files.length === 0) return { name: 'secrets', status: 'not_checked', summary: 'No lines were added' };
  const waived = new Set(requirements.waivedFindingIds);
  await loadIncludedSecrets(repository.root);
  const found = await findSecretsInChange(repository.root, candidate);
  if (found.length === 0)
    return { name: 'secrets', status: 'passed', summary: 'The added lines contain no credential' };
  const findings = found.map((finding) => (waived.has(finding.id ?? '') ? { ...finding, waived: true } : finding));
  const open = findings.filter((finding) => !finding.waived);
  if (open.length === 0) {
    return { name: 'secrets', status: 'flagged', summary: `${pluralize(found.length, 'finding')} waived`, findings };
  }
  const locations = formatList(open.map(({ path, line }) => (line ? `${path}:${line}` : `${path}`)));
  return {
    name: 'secrets',
    status: 'failed',
    summary: `${pluralize(open.length, 'credential')} added: ${locations}`,
    findings,
  };
}
