import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { getGraphShape, NODE, layOutNodes } from '#renderer/features/plans/graph-layout.ts';
import {
  addDependency,
  addTask,
  changeTask,
  getDependencyIndexes,
  findDependents,
  removeTask,
  renameTask,
} from '#renderer/features/plans/plan-edits.ts';
import { validatePlan, listRawTasks } from '#shared/contracts/validate.ts';

const SEEDED = { seed: 5, numRuns: 100 };

function createPlan(needs: Record<string, string[]>) {
  const tasks = Object.entries(needs).map(([id, dependsOn]) => ({
    id,
    role: 'auto',
    scope: id,
    expectedArtifacts: ['diff'],
    dependsOn,
  }));
  return { schemaVersion: '1.0.0', planId: 'plan', goal: 'Goal', tasks };
}

const getDependencies = (plan: unknown) =>
  Object.fromEntries(listRawTasks(plan).map(({ id, dependsOn = [] }) => [id, dependsOn]));

const plans = fc
  .array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 2, maxLength: 12 })
  .map((picks) =>
    createPlan(Object.fromEntries(picks.map((some, at) => [`t${at}`, at ? some.map((pick) => `t${pick % at}`) : []]))),
  );

describe('editing a draft', () => {
  test('any dependency can be added or is a cycle, and the plan stays valid', () => {
    const property = fc.property(plans, fc.nat(), fc.nat(), (plan, a, b) => {
      const [index, on] = [a % plan.tasks.length, b % plan.tasks.length];
      const edit = addDependency(plan, index, on);
      const tasks = listRawTasks(edit.plan);
      expect(validatePlan(edit.plan).violations).toEqual([]);
      expect(tasks).toHaveLength(plan.tasks.length);
      expect(tasks[edit.index]!.id).toBe(`t${index}`);
      if (findDependents(plan.tasks, index).has(on)) expect(edit.plan).toBe(plan);
      else expect(tasks[edit.index]!.dependsOn).toContain(`t${on}`);
    });
    fc.assert(property, SEEDED);
  });

  test('removing a task keeps the plan valid and the order among the others', () => {
    const property = fc.property(plans, fc.nat(), (plan, pick) => {
      const gone = pick % plan.tasks.length;
      const after = removeTask(plan, gone);
      const waiting = (tasks: any[], id: string) =>
        [
          ...findDependents(
            tasks,
            tasks.findIndex((task) => task.id === id),
          ),
        ]
          .map((at) => tasks[at].id)
          .filter((other) => other !== `t${gone}`)
          .sort();
      expect(validatePlan(after).violations).toEqual([]);
      for (const { id } of listRawTasks(after) as any[])
        expect(waiting(listRawTasks(after), id)).toEqual(waiting(plan.tasks, id));
    });
    fc.assert(property, SEEDED);
  });

  test('the dependents of a dropped duplicate depend on the task that it duplicates', () => {
    expect(getDependencies(removeTask(createPlan({ a: [], again: [], docs: ['again'] }), 1, 'a'))).toEqual({
      a: [],
      docs: ['a'],
    });
  });

  test('renaming carries the dependents along, and keeps unknown fields', () => {
    const plan = { ...createPlan({ a: [], b: ['a'] }), colour: 'red' };
    expect(renameTask(plan, 0, 'first')).toMatchObject({
      colour: 'red',
      tasks: [{ id: 'first' }, { dependsOn: ['first'] }],
    });
  });

  test('renaming one of two tasks with the same id leaves the dependents with the other', () => {
    const clash = changeTask(createPlan({ a: [], b: [], c: ['a'] }), 1, { id: 'a' });
    expect(getDependencies(renameTask(clash, 1, 'b'))).toEqual({ a: [], b: [], c: ['a'] });
  });

  test('renaming to an id that is in use and then to an unused one preserves the dependents of both tasks', () => {
    const refused = renameTask(createPlan({ a: [], b: [], c: ['a'], d: ['b'] }), 1, 'a');
    expect(getDependencies(renameTask(refused, 1, 'z'))).toEqual({ a: [], z: [], c: ['a'], d: ['z'] });
  });

  test('a new task gets a free id, even in a plan whose tasks are not a list', () => {
    expect(Object.keys(getDependencies(addTask(createPlan({ 'task-2': [] }))))).toEqual(['task-2', 'task-3']);
    expect(Object.keys(getDependencies(addTask({ tasks: 'none' })))).toEqual(['task-1']);
  });
});

describe('the dependency graph', () => {
  test('no two tasks cover each other, and each is to the right of what it needs', () => {
    const property = fc.property(plans, (plan) => {
      const shape = getGraphShape(getDependencyIndexes(plan.tasks), 0);
      const positions = layOutNodes(shape);
      expect(positions.size).toBe(plan.tasks.length);
      for (const [from, to] of shape.edges)
        expect(positions.get(to)!.x).toBeGreaterThan(positions.get(from)!.x + NODE.width);
      const all = [...positions.values()];
      const covering = all.filter((a) =>
        all.some((b) => a !== b && Math.abs(a.x - b.x) < NODE.width && Math.abs(a.y - b.y) < NODE.height),
      );
      expect(covering).toEqual([]);
    });
    fc.assert(property, { ...SEEDED, numRuns: 40 });
  });

  test('a cycle in a dropped file is still drawn', () => {
    const { tasks } = createPlan({ a: ['b', 'a', 'nobody'], b: ['a'] });
    expect([...layOutNodes(getGraphShape(getDependencyIndexes(tasks), 0)).keys()].sort()).toEqual([0, 1]);
  });

  test('of a very large plan, the selected task and its neighbours are drawn', () => {
    const chain = Array.from({ length: 2_000 }, (_, at) => (at ? [at - 1] : []));
    expect(getGraphShape(chain, 700).nodes.sort()).toEqual([699, 700, 701]);
  });
});
