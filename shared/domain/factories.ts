import { isReadOnly, type OrchestrationPlan, type PlanTask } from '../contracts/plan.ts';
import type { Plan } from './plan.ts';
import type { Routing } from './planning.ts';
import { createTaskKey, type Task } from './task.ts';

export function createPlan(
  { tasks: _tasks, ...spec }: OrchestrationPlan,
  fields: Pick<Plan, 'directory' | 'target' | 'commands'> & Partial<Plan>,
): Plan {
  return {
    id: spec.planId,
    goal: spec.goal,
    spec,
    launchedAt: Date.now(),
    finishedAt: null,
    paused: false,
    policy: { approve: false, keepGoing: false },
    wantsReview: false,
    review: null,
    baseline: null,
    waivers: [],
    commandOverrides: {},
    notices: [],
    consultations: [],
    pullRequest: null,
    ...fields,
  };
}

export function createTask(planId: string, spec: PlanTask, order: number, routing: Routing): Task {
  return {
    key: createTaskKey(planId, spec.id),
    planId,
    id: spec.id,
    order,
    spec,
    role: routing.role,
    routing,
    readOnly: isReadOnly(spec),
    status: 'pending',
    reason: 'It has not started.',
    reasonCode: 'plan.launched',
    wait: null,
    since: Date.now(),
    agent: null,
    model: null,
    files: spec.files?.length ? spec.files : null,
    dependsOn: [...new Set(spec.dependsOn)].map((id) => createTaskKey(planId, id)),
    after: [],
    attempts: [],
    retryStartIndex: 0,
    feedback: null,
    blocker: null,
    request: null,
    allowed: [],
    approval: null,
    waivers: [],
    duplicates: [],
    seen: null,
    workspace: null,
    takeover: null,
    mergedCommit: null,
    reverts: null,
  };
}
