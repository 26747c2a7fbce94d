import type { GateResult } from '#shared/domain/gate.ts';
import { formatBullets, joinSections } from '#shared/util/text.ts';
import type { Repository } from '#electron/platform/git/repository.ts';
import { readLogTail } from '#electron/registry/logs.ts';

const OUTPUT_LENGTH = 6_000;
const MAX_FINDING_COUNT = 50;

/** Formats failed gates for an agent: each with its findings and the end of its output. */
export async function formatGateFailures({ storeDir }: Repository, gates: readonly GateResult[]): Promise<string> {
  const sections = gates.map(async ({ name, summary, command, cause, findings = [], failingTests = [], log }) => {
    const output = log ? (await readLogTail(storeDir, log, OUTPUT_LENGTH)).trim() : '';
    const findingLines = findings.map(
      ({ path, line, message }) => `${path ? `${path}${line ? `:${line}` : ''}: ` : ''}${message}`,
    );
    return joinSections(
      `The gate "${name}" failed. ${summary}`,
      cause?.message,
      command && `Command: ${command}`,
      formatBullets([...findingLines, ...failingTests].slice(0, MAX_FINDING_COUNT)),
      output && `~~~~\n${output}\n~~~~`,
    );
  });
  return joinSections(...(await Promise.all(sections)));
}
