import { Option, type Command } from 'commander';
import type * as PlanActions from '../commands/plan-actions.ts';
import type * as TaskActions from '../commands/task-actions.ts';
import type { Options } from '../options.ts';
import { collectValues, createLazyAction, requireAnyOption } from './define.ts';

const loadTaskActions = (): Promise<typeof TaskActions> => import('../commands/task-actions.ts');
const loadPlanActions = (): Promise<typeof PlanActions> => import('../commands/plan-actions.ts');

const DUPLICATE_CHOICES = [
  ['keep', 'run a likely duplicate anyway'],
  ['wait', 'run a likely duplicate after the task that it duplicates'],
  ['drop', 'drop a likely duplicate'],
] as const;

function addReviewCommands(program: Command): void {
  program.commandsGroup('Decide:');
  program
    .command('approve <ids...>')
    .description('approve tasks explicitly, and wait until they are merged')
    .option('--change <hash>', 'fail unless the change has this hash, as printed by "show"')
    .hook('preAction', (command) => {
      if (command.getOptionValue('change') === undefined || command.args.length === 1) return;
      command.error('error: --change applies to one task; pass exactly one ID');
    })
    .action(createLazyAction(() => import('../commands/approve.ts'), 'approveTasks'));
  program
    .command('reject <id>')
    .description('reject a task’s change; its commit is retained')
    .option('--reason <text>', 'the reason to record in the trace')
    .action(createLazyAction(loadTaskActions, 'rejectTask'));
  program
    .command('revise <id>')
    .description('request changes from the task’s role')
    .requiredOption('--comment <text>', 'what to change; may be repeated', collectValues)
    .action(createLazyAction(loadTaskActions, 'reviseTask'));
  program
    .command('withdraw <id>')
    .description('withdraw the approval of an unmerged task')
    .action(createLazyAction(loadTaskActions, 'withdrawApproval'));
  program
    .command('undo <id>')
    .description('revert a merged task, through the gates')
    .action(createLazyAction(loadTaskActions, 'undoTask'));
  program
    .command('cancel <id>')
    .description('stop a task, or a whole plan')
    .option('--plan', 'the id is a plan’s')
    .action(createLazyAction(loadPlanActions, 'cancelTaskOrPlan'));
  program
    .command('restore <id>')
    .description('undo "cancel" or "drop"; the task continues with its work')
    .option('--plan', 'the id is a plan’s')
    .action(createLazyAction(loadPlanActions, 'restoreTaskOrPlan'));
  program
    .command('publish <plan>')
    .description('push a plan’s branch and open its pull request')
    .action(createLazyAction(loadPlanActions, 'publishPlan'));
}

function addUnblockCommands(program: Command): void {
  program.commandsGroup('Unblock:');
  program
    .command('retry <id>')
    .description('try a blocked task again')
    .option('--agent <agent>', 'with another agent')
    .option('--model <model>', 'with another model')
    .option('--general', 'with the general developer role')
    .action(createLazyAction(loadTaskActions, 'retryTask'));
  requireAnyOption(program.command('answer <id>'), ['allow', 'deny', 'text'])
    .description('answer an agent’s question or permission request')
    .addOption(new Option('--allow', 'grant the permission').conflicts('deny'))
    .option('--deny', 'deny the permission')
    .option('--text <text>', 'the answer to a question')
    .option('--request <id>', 'fail unless the open request has this id, as printed by "show"')
    .action(createLazyAction(loadTaskActions, 'answerRequest'));
  program
    .command('message <id> <text>')
    .description('send a running agent a follow-up')
    .action(createLazyAction(loadTaskActions, 'sendFollowUp'));
  program
    .command('widen <id>')
    .description('let a task change more files, and run its gates again')
    .option('--files <globs...>', 'the globs to add (default: the paths that failed)')
    .action(createLazyAction(loadTaskActions, 'extendTaskScope'));
  program
    .command('waive <id>')
    .description('waive a task’s secret findings, or a plan’s gate on a failing target')
    .requiredOption('--reason <text>', 'the reason to record in the trace')
    .addOption(new Option('--finding <ids...>', 'only these findings').conflicts('gate'))
    .option('--gate <gate>', 'the gate that fails on the target; the id is then a plan’s')
    .action(createLazyAction(loadPlanActions, 'waiveGateOrFindings'));
  program
    .command('narrow <plan>')
    .description('override a gate’s command when it fails on the target')
    .requiredOption('--command <command>', 'the replacement command')
    .option('--gate <gate>', 'the gate', 'tests')
    .action(createLazyAction(loadPlanActions, 'overrideGateCommand'));
  for (const [choice, description] of DUPLICATE_CHOICES) {
    program
      .command(`${choice} <id>`)
      .description(description)
      .action(async (id: string, options: Options) => (await loadTaskActions()).resolveDuplicate(choice, id, options));
  }
  program
    .command('reroute <id> <role>')
    .description('assign a task to another role')
    .action(createLazyAction(loadTaskActions, 'rerouteTask'));
  program
    .command('take-over <id>')
    .description('stop the agent and edit the task’s workspace manually')
    .action(createLazyAction(loadTaskActions, 'takeOverTask'));
  program
    .command('hand-back <id>')
    .description('run the gates on your manual changes')
    .action(createLazyAction(loadTaskActions, 'handBackTask'));
}

export function addDecisionCommands(program: Command): void {
  addReviewCommands(program);
  addUnblockCommands(program);
}
