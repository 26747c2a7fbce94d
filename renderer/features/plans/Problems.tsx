import { CircleAlert, Copy, Layers, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatViolation } from '#shared/contracts/violations.ts';
import { formatList } from '#shared/util/text.ts';
import { TONES, type Appearance } from '#renderer/ui/badges.tsx';
import { VirtualList } from '#renderer/ui/VirtualList.tsx';
import { isOpenDuplicate } from './duplicate-decisions.ts';
import type { Violations } from './findings.ts';
import { OVERVIEW, type Editor } from './use-editor.ts';

/** The most pressing first. */
const KINDS = {
  error: { word: 'Error', icon: CircleAlert, tone: 'danger' },
  duplicate: { word: 'Likely duplicate', icon: Copy, tone: 'warning' },
  warning: { word: 'Warning', icon: TriangleAlert, tone: 'warning' },
  overlap: { word: 'Overlap', icon: Layers, tone: 'info' },
} satisfies Record<string, Appearance>;

export interface Problem {
  kind: keyof typeof KINDS;
  /** The task's position, or `OVERVIEW`. */
  index: number;
  text: string;
}

function toProblems({ errors, warnings }: Violations, index: number): Problem[] {
  return [
    ...errors.map((error): Problem => ({ kind: 'error', index, text: formatViolation(error) })),
    ...warnings.map((warning): Problem => ({ kind: 'warning', index, text: formatViolation(warning) })),
  ];
}

export function listProblems({ plan, findings, decisions }: Editor, index: number): Problem[] {
  if (index === OVERVIEW) return toProblems(findings, index);
  const task = findings.tasks[index];
  if (!task) return [];
  const problems = toProblems(task, index);
  if (isOpenDuplicate(task, decisions)) {
    const duplicateIds = task.likely.map(({ planId, taskId }) =>
      planId === plan.planId ? taskId : `${planId}/${taskId}`,
    );
    problems.push({ kind: 'duplicate', index, text: `likely duplicates ${formatList(duplicateIds)}` });
  }
  const earlier = task.overlaps.filter(({ isSecond }) => isSecond).map(({ other }) => other);
  if (earlier.length > 0)
    problems.push({ kind: 'overlap', index, text: `may change the same files as ${formatList(earlier)}` });
  return problems;
}

export function listAllProblems(editor: Editor): Problem[] {
  const problems = [OVERVIEW, ...editor.tasks.keys()].flatMap((index) => listProblems(editor, index));
  return Object.keys(KINDS).flatMap((kind) => problems.filter((problem) => problem.kind === kind));
}

/** One icon for each kind among the problems. */
export function ProblemIcons({ problems }: { problems: readonly Problem[] }): ReactNode {
  return Object.entries(KINDS).map(
    ([kind, { word, icon: Icon, tone }]) =>
      problems.some((problem) => problem.kind === kind) && (
        <Icon key={kind} role="img" aria-label={word} className={TONES[tone].text} />
      ),
  );
}

export function ProblemList({ editor }: { editor: Editor }): ReactNode {
  const problems = listAllProblems(editor);
  if (problems.length === 0) return null;
  return (
    <section className="flex flex-col gap-1">
      <h3 className="text-xs font-medium">Problems</h3>
      <VirtualList
        label="Problems"
        items={problems}
        getKey={(_, index) => index}
        rowHeight={32}
        className="card max-h-80"
      >
        {(problem) => (
          <button
            type="button"
            className="flex w-full items-start gap-2 px-3 py-1.5 text-left hover:bg-hover"
            onClick={() => editor.select(problem.index)}
          >
            <span className="mt-[3px]">
              <ProblemIcons problems={[problem]} />
            </span>
            <span className="min-w-0 wrap-anywhere text-muted">
              <span className="font-medium text-ink">{editor.findings.tasks[problem.index]?.id ?? 'Plan'}</span>{' '}
              {problem.text}
            </span>
          </button>
        )}
      </VirtualList>
    </section>
  );
}
