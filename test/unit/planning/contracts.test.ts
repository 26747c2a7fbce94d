import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { validatePlan, validateResult } from '#shared/contracts/validate.ts';
import { formatViolation } from '#shared/contracts/violations.ts';
import { LIMITS } from '#shared/util/limits.ts';

const task = (id: string, more = {}) => ({
  id,
  role: 'developer',
  scope: 'Do it',
  expectedArtifacts: ['diff'],
  ...more,
});
const plan = (tasks: unknown[], more = {}) => ({ schemaVersion: '1.0.0', planId: 'p', goal: 'A goal', tasks, ...more });
const listViolations = (input: unknown) => validatePlan(input).violations.map(formatViolation);

describe('a plan', () => {
  test('in the plain CEET format is accepted unchanged', () => {
    const binding = { pack: 'packs/backend', artifact: 'agents/api.md', example: 'examples/backend' };
    const input = plan([task('a/../<b>', { binding }), task('c', { binding, dependsOn: ['a/../<b>'] })], {
      schemaVersion: '2.0.0',
    });
    expect(validatePlan(input)).toEqual({ value: input, violations: [], warnings: [] });
  });

  test('has all its violations reported at once, each by its field', () => {
    const tasks = [
      task('a', { scope: ' \n', expectedArtifacts: [], dependsOn: ['a', 'later', 'latre'], deadline: 'soon' }),
      task('a', { role: 7 }),
      task('later'),
      null,
    ];
    expect(listViolations(plan(tasks, { goal: undefined, onFailure: 'stop' }))).toEqual([
      'goal: is required',
      'onFailure: must be "halt" or "continue", not "stop"',
      'tasks[0].scope: must not be blank',
      'tasks[0].expectedArtifacts: must not be empty',
      'tasks[0].deadline: must be a duration such as "90s", "20m" or "2h"',
      'tasks[0].dependsOn[0]: a task cannot depend on itself',
      'tasks[0].dependsOn[1]: "later" is declared later; move it above this task',
      'tasks[0].dependsOn[2]: no task has the id "latre"; the nearest is "later"',
      'tasks[1].role: must be text, not 7',
      'tasks[1].id: must be unique, but tasks[0] is "a" too',
      'tasks[3]: must be an object, not null',
    ]);
  });

  test('of version 2.0.0 needs a binding on every task, to a file in one of four directories', () => {
    const tasks = [task('a'), task('b', { binding: { pack: 'p', artifact: 'core.md' } })];
    expect(listViolations(plan(tasks, { schemaVersion: '2.0.0' }))).toEqual([
      'tasks[0].binding: is required when schemaVersion is "2.0.0"',
      'tasks[1].binding.artifact: must be a file under agents/, skills/, commands/ or rules/',
    ]);
  });

  test.each(['/etc/passwd', '../x', 'agents/../../x', 'a\\..\\b', 'C:\\x', '\\\\host\\x', '~/x', 'a\0b', ' '])(
    'cannot name the path %j',
    (path) => {
      const named = task('a', { files: [path], attachments: [path], binding: { pack: path, artifact: path } });
      expect(validatePlan(plan([named])).violations.map((violation) => violation.path)).toEqual([
        'tasks[0].binding.pack',
        'tasks[0].binding.artifact',
        'tasks[0].files[0]',
        'tasks[0].attachments[0]',
      ]);
    },
  );

  test('may name a path that only looks like a way out', () => {
    expect(listViolations(plan([task('a', { files: ['app/[...slug]/page.tsx', 'a..b', '..c/**'] })]))).toEqual([]);
  });

  test('with an unknown field is valid, with a warning that gives the nearest name', () => {
    const { value, warnings } = validatePlan(
      plan([task('a', { depends_on: [], constructor: 1 })], { $schema: 'x', traget: 'main' }),
    );
    expect(value).toEqual(plan([task('a')]));
    expect(warnings.map(({ path }) => path)).toEqual(['tasks[0].depends_on', 'tasks[0].constructor', 'traget']);
    expect(warnings[0].message).toContain('"dependsOn"');
    expect(warnings[2].message).toContain('"target"');
  });

  test('warns when a misspelled artifact makes a task read-only, and when files is empty', () => {
    const { value, warnings } = validatePlan(
      plan([task('a', { expectedArtifacts: ['dif'] }), task('b', { files: [] })]),
    );
    expect(warnings.map(formatViolation)).toEqual([
      expect.stringMatching(/^tasks\[0\].expectedArtifacts: .*read-only.*the nearest is "diff"/),
      'tasks[1].files: is empty, so the task may change any file',
    ]);
    expect(value?.tasks[1]).not.toHaveProperty('files');
  });

  test('past a limit is rejected with that limit alone', () => {
    expect(listViolations(plan(Array(LIMITS.tasksInPlan + 1).fill({})))).toEqual([
      'tasks: has 2,001 tasks, and the limit is 2,000',
    ]);
    expect(listViolations(plan([task('a', { files: Array(1e6).fill(1) })]))).toEqual([
      expect.stringContaining('the limit is 250,000'),
    ]);
    expect(listViolations(plan([task('a', { scope: 'x'.repeat(LIMITS.descriptionLength + 1) })]))).toEqual([
      'tasks[0].scope: must have at most 50,000 characters',
    ]);
  });
});

describe('a result', () => {
  const artifacts = [{ path: 'a.js', kind: 'file' }];
  const result = {
    schemaVersion: '1.0.0',
    planId: 'p',
    taskId: 'a',
    role: 'developer',
    status: 'completed',
    artifacts,
  };
  const ofPlan = { planId: 'p', tasks: [task('a', { role: 'xx-developer' }), task('routed', { role: 'auto' })] };
  const fields = (more: object) => validateResult({ ...result, ...more }, ofPlan).violations.map(({ path }) => path);

  test.each([
    [{}, []],
    [{ error: null, summary: null }, []],
    [{ taskId: 'routed', role: 'doc-writer' }, []],
    [{ status: 'skipped', artifacts: [] }, []],
    [{ artifacts: [] }, ['artifacts']],
    [{ status: 'failed', error: ' ' }, ['error']],
    [{ artifacts: [{ path: '../a', kind: 'blob' }] }, ['artifacts[0].path', 'artifacts[0].kind']],
    [{ planId: 'q', role: 'oracle', status: 'done' }, ['status', 'planId', 'role']],
    [{ taskId: 'b' }, ['taskId']],
  ])('with %j breaks %j', (more, expected) => expect(fields(more)).toEqual(expected));
});

test('any JSON gives a value or violations, and never both', () => {
  const field = fc.constantFrom(
    'id',
    'role',
    'scope',
    'dependsOn',
    'binding',
    'files',
    'deadline',
    'artifacts',
    'status',
  );
  const fields = fc.dictionary(field, fc.jsonValue({ maxDepth: 2 }));
  const input = fc.oneof(
    fc.jsonValue(),
    fields,
    fc.array(fields).map((tasks) => plan(tasks)),
  );
  fc.assert(
    fc.property(input, (value) => {
      for (const checked of [validatePlan(value), validateResult(value)]) {
        expect(checked.value === null).toBe(checked.violations.length > 0);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
