import { handBackTask, openWorkspace, takeOverTask } from '#electron/engine/commands/manual-takeover.ts';
import { answerRequest, sendFollowUp } from '#electron/engine/commands/agent-replies.ts';
import { resolveDuplicate } from '#electron/engine/commands/duplicate.ts';
import { findTask } from '#electron/engine/commands/find.ts';
import { waiveFindings, extendTaskScope } from '#electron/engine/commands/overrides.ts';
import { cancelTask } from '#electron/engine/commands/plan-control.ts';
import { restoreTask } from '#electron/engine/commands/restore.ts';
import { rerouteTask, retryTask } from '#electron/engine/commands/retry.ts';
import {
  approveTasks,
  waitUntilMerged,
  markTaskViewed,
  rejectTask,
  reviseTask,
  withdrawTask,
} from '#electron/engine/commands/review.ts';
import { undoTask } from '#electron/engine/commands/undo.ts';
import { maskingOwner, owner } from './base.ts';

const on = maskingOwner.tasks;

export const tasks = {
  find: on.find.handler(({ context, input }) => findTask(context.engine.registry.state, input.id)),
  approve: on.approve.handler(({ context, input }) => approveTasks(context.engine, input.tasks, input.byName)),
  waitUntilMerged: on.waitUntilMerged.handler(({ context, input, signal }) =>
    waitUntilMerged(context.engine, input.keys, signal),
  ),
  withdraw: on.withdraw.handler(({ context, input }) => withdrawTask(context.engine, input.key)),
  reject: on.reject.handler(({ context, input }) => rejectTask(context.engine, input.key, input.reason)),
  revise: on.revise.handler(({ context, input }) => reviseTask(context.engine, input.key, input.comments)),
  retry: on.retry.handler(({ context, input }) => retryTask(context.engine, input.key, input)),
  cancel: on.cancel.handler(({ context, input }) => cancelTask(context.engine, input.key)),
  restore: on.restore.handler(({ context, input }) => restoreTask(context.engine, input.key)),
  undo: on.undo.handler(({ context, input }) => undoTask(context.engine, input.key)),
  reroute: on.reroute.handler(({ context, input }) => rerouteTask(context.engine, input.key, input.role)),
  widen: on.widen.handler(({ context, input }) => extendTaskScope(context.engine, input.key, input.files)),
  waive: on.waive.handler(({ context, input }) =>
    waiveFindings(context.engine, input.key, input.reason, input.findings),
  ),
  resolveDuplicate: on.resolveDuplicate.handler(({ context, input }) =>
    resolveDuplicate(context.engine, input.key, input.choice),
  ),
  answer: on.answer.handler(({ context, input }) => answerRequest(context.engine, input.key, input)),
  followUp: on.followUp.handler(({ context, input }) => sendFollowUp(context.engine, input.key, input.text)),
  openWorkspace: owner.tasks.openWorkspace.handler(async ({ context: { engine }, input }) => {
    const path = await openWorkspace(engine, input.key);
    if (input.in) {
      const { openInProgram } = await import('#electron/workspaces/open-in.ts');
      await openInProgram(input.in, path, (await engine.settings.requireTrust()).effective);
    }
    return { path };
  }),
  takeOver: on.takeOver.handler(({ context, input }) => takeOverTask(context.engine, input.key)),
  handBack: on.handBack.handler(({ context, input }) => handBackTask(context.engine, input.key)),
  markViewed: on.markViewed.handler(({ context, input }) => markTaskViewed(context.engine, input.key, input.done)),
};
