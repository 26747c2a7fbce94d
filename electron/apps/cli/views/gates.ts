import type { Finding, GateResult, GateStatus } from '#shared/domain/gate.ts';
import { styleDim, type Line, type Span, type Style } from '../terminal/output.ts';
import { formatWrappedTable } from '../terminal/table.ts';

const GATE_STYLES: Record<GateStatus, Style> = {
  passed: 'green',
  failed: 'red',
  flagged: 'yellow',
  not_checked: 'dim',
};

function formatFinding({ path, line, message, id, waived }: Finding): string {
  const location = path ? `${path}${line ? `:${line}` : ''}: ` : '';
  return `${location}${message}${id ? ` [${id}]` : ''}${waived ? ' (waived)' : ''}`;
}

function createGateRows(gate: GateResult): Span[][] {
  const { name, status, summary, cause, sandbox, findings = [], failingTests = [] } = gate;
  const details = [
    ...(cause ? [`cause: ${cause.message}`, `fix: ${cause.fix}`] : []),
    ...findings.map(formatFinding).map(styleDim),
    ...failingTests.map((test) => styleDim(`failing: ${test}`)),
    ...(sandbox === 'none' ? [styleDim('It ran without a sandbox.')] : []),
  ];
  return [
    [{ text: status.replace('_', ' '), style: GATE_STYLES[status] }, name, summary],
    ...details.map((detail) => ['', '', detail]),
  ];
}

export function formatGates(gates: readonly GateResult[]): Line[] {
  return formatWrappedTable(gates.flatMap(createGateRows), '  ');
}
