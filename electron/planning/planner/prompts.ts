import type { OrchestrationPlan } from '#shared/contracts/plan.ts';
import type { Role } from '#shared/domain/planning.ts';
import { VERDICT_FORMAT } from '#shared/domain/review-result.ts';
import { formatBullets, joinSections } from '#shared/util/text.ts';

export interface PlannerInput {
  goal: string;
  roles: readonly Role[];
  testCommand: string;
  /** False once the planner's one question has been used, or a plan exists. */
  mayAsk: boolean;
}

/** An earlier answer of the planner, and what was wrong with it. */
export interface RevisionRequest {
  answer: string;
  heading: string;
  violations: readonly string[];
}

const EXAMPLE = {
  tasks: [
    {
      id: 'short-name',
      role: 'developer',
      scope: 'What to do, complete in itself.',
      expectedArtifacts: ['diff'],
      dependsOn: [],
      files: ['src/feature/**', 'test/feature.test.js'],
      acceptance: ['A sentence that is true when the task is done.'],
      verify: 'a shell command that exits 0 only when the task is done',
    },
  ],
};

const ANSWER_FORMAT = `Read the repository, then answer with one JSON block of this shape:

\`\`\`json
${JSON.stringify(EXAMPLE, null, 2)}
\`\`\`

- A task that writes has "expectedArtifacts": ["diff"], and needs "files", "acceptance" and "verify".
- A task of a read-only role has "expectedArtifacts": ["report"], and no "files".
- "files" lists the paths or globs, relative to the root, that the task may change: its tests and manifests too.
- Tasks run at the same time unless their files overlap or "dependsOn" names an earlier task whose result is needed.
- "verify" runs in the root of a checkout that contains only this task's change and those that it depends on.`;

const WHEN_TO_ASK = `You may ask the user one focused question in place of a plan, as a line that starts with "QUESTION:". Do so only
when the answer would change the size of the work about twofold, or when the criteria of success or a needed input are
missing. Otherwise choose the sensible reading, and state it in the task.`;

const formatRequest = ({ goal }: PlannerInput): string => `## Original User Request\n\n${goal}`;

export function buildPlannerPrompt(input: PlannerInput, revisionRequest: RevisionRequest | null): string {
  const roles = input.roles
    .filter(({ name }) => name !== 'planner')
    .map(({ name, readOnly, description }) => `${name}${readOnly ? ' (read-only)' : ''}: ${description}`);
  return joinSections(
    formatRequest(input),
    `## Roles\n\n${formatBullets(roles)}`,
    `## Draft the plan\n\n${ANSWER_FORMAT}`,
    input.testCommand && `Every task must also pass the project's tests: \`${input.testCommand}\``,
    input.mayAsk
      ? WHEN_TO_ASK
      : 'Ask no question. Where something is open, choose the sensible reading and state it in the task.',
    revisionRequest && `## Your last answer\n\n${revisionRequest.answer}`,
    revisionRequest &&
      `## ${revisionRequest.heading}\n\n${formatBullets(revisionRequest.violations)}\n\nAnswer with the whole corrected plan.`,
  );
}

export function formatPlanAsMarkdown({ tasks }: OrchestrationPlan): string {
  return `\`\`\`json\n${JSON.stringify({ tasks }, null, 2)}\n\`\`\``;
}

export function buildCritiquePrompt(input: PlannerInput, plan: OrchestrationPlan): string {
  return joinSections(
    formatRequest(input),
    `## The draft plan\n\n${formatPlanAsMarkdown(plan)}`,
    `## Critique the plan\n\nNo task has run yet. Check the plan against the repository:\n\n${formatBullets([
      'Do the tasks together achieve the request, and nothing beyond it?',
      'Can each be done inside its "files", with only the tasks that it depends on?',
      'Would each "verify" command run here, and fail while its task is undone?',
      'Do any two tasks repeat or contradict each other?',
    ])}`,
    VERDICT_FORMAT,
  );
}
