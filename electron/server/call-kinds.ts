import { getCallName, type Call } from './calls.ts';

/** A call that is not listed is treated as a mutation, which is the safe default. */
const READ_ONLY_CALLS = [
  /^(watch$|changes\.|records\.|trace\.)/,
  /^plans\.(check|preview|status|tasks|waitUntilIdle|report)$/,
  /^tasks\.(find|waitUntilMerged)$/,
  /^(drafts\.waitUntilIdle|roles\.list|settings\.read|settings\.doctor|disk\.getUsage)$/,
];

/** Whether `call` has no side effects, so that an agent may make it and it may be retried on the next owner. */
export function isReadOnlyCall(call: Call): boolean {
  return READ_ONLY_CALLS.some((pattern) => pattern.test(getCallName(call)));
}

const CHECKOUT_DEPENDENT_CALLS = new Set([
  'plans.preview',
  'plans.launch',
  'plans.add',
  'drafts.fromGoal',
  'settings.write',
  'settings.checkTarget',
  'roles.save',
]);

/** Whether the result of `call` depends on one worktree's branch or files. */
export function dependsOnCheckout(call: Call): boolean {
  return CHECKOUT_DEPENDENT_CALLS.has(getCallName(call));
}
