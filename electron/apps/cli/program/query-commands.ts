import { Option, type Command } from 'commander';
import type { TRACE_FORMATS } from '#shared/api/history.ts';
import { createLazyAction, createIntegerParser } from './define.ts';

/** The API's own list would load the whole contract into every command. */
const FORMATS: typeof TRACE_FORMATS = ['markdown', 'json', 'csv', 'chrome'];

export function addQueryCommands(program: Command): void {
  program.commandsGroup('Look:');
  program
    .command('status [plan]')
    .description('list plans and tasks, and what needs you')
    .option('--all', 'include every finished plan')
    .action(createLazyAction(() => import('../commands/status.ts'), 'printStatus'));
  program
    .command('show <id>')
    .description('a task’s gates, findings and report')
    .action(createLazyAction(() => import('../commands/inspect.ts'), 'showTask'));
  program
    .command('diff <id>')
    .description('a task’s change')
    .option('--stat', 'only the files')
    .option('--since-seen', 'only what changed since you last viewed it')
    .option('--attempt <number>', 'an earlier attempt', createIntegerParser(1, 1_000_000))
    .action(createLazyAction(() => import('../commands/diff.ts'), 'printDiff'));
  program
    .command('trace <plan>')
    .description('every decision in a plan, with its reason')
    .addOption(new Option('--format <format>', 'export it').choices(FORMATS))
    .action(createLazyAction(() => import('../commands/inspect.ts'), 'printTrace'));
  program
    .command('report <plan>')
    .description('what a plan delivered, in Markdown')
    .action(createLazyAction(() => import('../commands/inspect.ts'), 'printReport'));
}
