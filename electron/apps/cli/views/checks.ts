import type { PlanTask } from '#shared/contracts/plan.ts';
import { formatViolation, type Violation } from '#shared/contracts/violations.ts';
import type { DuplicateMatch, PlanCheck } from '#shared/domain/planning.ts';
import { getFirstLine } from '#shared/util/text.ts';
import { maskCommand } from '#electron/platform/secrets/mask.ts';
import { styleBold, styleDim, formatWarning, type Line } from '../terminal/output.ts';
import { escapeControls, sanitizeLine } from '../terminal/safe-text.ts';

export function formatViolations({ violations, warnings }: { violations: Violation[]; warnings: Violation[] }): Line[] {
  return [...violations.map(formatViolation), ...warnings.map((each) => formatWarning(formatViolation(each)))];
}

/** Returns one warning for each likely duplicate in `matches`, or else one line for the closest similar task. */
export function formatDuplicates(id: string, matches: readonly DuplicateMatch[]): Line[] {
  const formatTaskKey = ({ planId, taskId }: DuplicateMatch): string => `${planId}/${taskId}`;
  const likely = matches.filter(({ level }) => level === 'likely');
  const similar = matches.find(({ level }) => level === 'similar');
  if (likely.length === 0 && similar) {
    return [
      styleDim(sanitizeLine(`${id} is similar to ${formatTaskKey(similar)} (ratio ${similar.ratio.toFixed(2)}).`)),
    ];
  }
  return likely.map((match) =>
    formatWarning(
      sanitizeLine(`${id} likely duplicates ${formatTaskKey(match)}: ${getFirstLine(match.description, 100)}`),
    ),
  );
}

export function formatPlanCheck(check: PlanCheck): Line[] {
  const filterLikely = (matches: DuplicateMatch[]): DuplicateMatch[] =>
    matches.filter(({ level }) => level === 'likely');
  return [
    ...formatViolations(check),
    ...check.tasks.flatMap(({ id, duplicates }) => formatDuplicates(id, filterLikely(duplicates))),
  ];
}

/** These run with the user's rights, so every character of them is shown, except for secrets. */
export function formatVerifyCommands(tasks: readonly PlanTask[]): Line[] {
  const lines = tasks.flatMap(({ id, verify }): Line[] =>
    verify ? [[styleDim(`  ${sanitizeLine(id)}: `), escapeControls(maskCommand(verify))]] : [],
  );
  return lines.length > 0 ? [styleBold('The plan runs these verify commands:'), ...lines] : [];
}
