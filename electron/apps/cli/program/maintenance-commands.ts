import type { Command } from 'commander';
import type { Options } from '../options.ts';
import { createLazyAction, createIntegerParser } from './define.ts';

const addPortOption = (command: Command): Command =>
  command.option(
    '--port <number>',
    'the dashboard’s port in a browser (default: a free one)',
    createIntegerParser(0, 65_535),
  );

export function addMaintenanceCommands(program: Command): void {
  program.commandsGroup('App and maintenance:');
  addPortOption(program.command('open').description('open the desktop app, or else the dashboard in a browser')).action(
    createLazyAction(() => import('../commands/dashboard.ts'), 'openDashboard'),
  );
  addPortOption(program.command('serve').description('serve the dashboard on loopback, and print its URL')).action(
    createLazyAction(() => import('../commands/dashboard.ts'), 'serveInBrowser'),
  );
  addPortOption(program.command('demo').description('open a sample project; needs no account'))
    .option('--terminal', 'run the demo in the terminal')
    .action(async (options: Options & { terminal?: boolean }) => {
      if (options.terminal) await (await import('../commands/terminal-demo.ts')).runTerminalDemo(options);
      else await (await import('../commands/dashboard.ts')).openDemo(options);
    });
  program
    .command('doctor')
    .description('check git, the settings, the sandbox, agents and logins')
    .option('--run', 'also run the project’s commands on the current branch, as a gate would')
    .action(createLazyAction(() => import('../commands/doctor.ts'), 'runDoctor'));
  program
    .command('roles')
    .description('list the roles')
    .action(createLazyAction(() => import('../commands/roles.ts'), 'listRoles'));
  program
    .command('trust')
    .description('allow the repository’s commands as they are now')
    .action(createLazyAction(() => import('../commands/maintenance.ts'), 'trustRepository'));
  program
    .command('gc')
    .description('free disk space; unmerged changes are retained')
    .action(createLazyAction(() => import('../commands/maintenance.ts'), 'collectGarbage'));
  program
    .command('mcp')
    .description('serve MCP on stdio, for your own agent')
    .action(createLazyAction(() => import('../mcp/server.ts'), 'serveMcp'));
}
