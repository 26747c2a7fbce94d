import type { Command } from 'commander';
import { createLazyAction, requireAnyOption } from './define.ts';

const APPROVE = 'merge the plan if every task is verified and none needs explicit approval';

function addPolicyOptions(command: Command): Command {
  return command
    .option('--approve', APPROVE)
    .option('--keep-going', 'continue after a failure; with --approve, merge the tasks that pass');
}

function addTaskOptions(command: Command): Command {
  return command
    .argument('<task>', 'what to do, in words')
    .option('--files <globs...>', 'the files that it may change')
    .option('--verify <command>', 'a command that must pass')
    .option('--role <role>', 'override the router')
    .option('--agent <agent>', 'the agent to use')
    .option('--attach <paths...>', 'images or PDFs for the agent');
}

export function addRunCommands(program: Command): void {
  program.commandsGroup('Plan and run:');
  addTaskOptions(program.command('do').description('route one task and run it'))
    .option('--approve', APPROVE)
    .action(createLazyAction(() => import('../commands/single-task.ts'), 'runTask'));
  addTaskOptions(program.command('add').description('route and register one task, without running it')).action(
    createLazyAction(() => import('../commands/single-task.ts'), 'addTask'),
  );
  program
    .command('plan')
    .description('have the planner draft a plan, and print it')
    .argument('<goal>', 'what you want, in words')
    .option('--out <file>', 'write the plan to a file')
    .option('--answer <text>', 'the answer, should the planner ask a question')
    .action(createLazyAction(() => import('../commands/plan.ts'), 'draftPlan'));
  addPolicyOptions(program.command('run').description('run a plan until it finishes or needs your input'))
    .argument('<plan>', 'a plan file, or the id of a stored plan or draft')
    .action(createLazyAction(() => import('../commands/run.ts'), 'runPlan'));
  program
    .command('pause <plan>')
    .description('start no new tasks; running agents finish')
    .action(createLazyAction(() => import('../commands/plan-actions.ts'), 'pausePlan'));
  addPolicyOptions(program.command('resume <plan>').description('resume a paused or interrupted plan')).action(
    createLazyAction(() => import('../commands/run.ts'), 'resumePlan'),
  );
  requireAnyOption(program.command('validate'), ['plan', 'result'])
    .description('check plan and result files; needs no repository')
    .option('--plan <file>', 'a plan')
    .option('--result <files...>', 'results, checked against the plan if there is one')
    .action(createLazyAction(() => import('../commands/validate.ts'), 'validateFiles'));
  program
    .command('triage')
    .description('route a backlog and find its duplicates; needs no repository')
    .argument('<file>', 'a JSON list of {id, description}, CSV, or a task a line')
    .option('--to-plan [file]', 'write a plan without the likely duplicates (default: to stdout)')
    .action(createLazyAction(() => import('../commands/triage.ts'), 'triageFile'));
}
