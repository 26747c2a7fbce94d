import { Command } from 'commander';
import manifest from '../../../../package.json' with { type: 'json' };
import { addDecisionCommands } from './decision-commands.ts';
import { addQueryCommands } from './query-commands.ts';
import { addMaintenanceCommands } from './maintenance-commands.ts';
import { addRunCommands } from './run-commands.ts';

const FOOTER = `
An ID is TASK or PLAN/TASK. With no command, jefe opens the app.
Exit codes: 0 success, or only approval is missing; 1 invalid input, or work that did not pass; 2 usage error.`;

export async function runProgram(args: string[]): Promise<void> {
  const program = new Command('jefe')
    .description(manifest.description)
    .version(manifest.version)
    .option('--repo <dir>', 'the repository (default: the one that contains the current directory)')
    .option('--json', 'print data as JSON on stdout')
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see the usage.')
    .addHelpText('after', FOOTER)
    .exitOverride()
    .hook('preAction', (root, command) => {
      for (const [name, value] of Object.entries(root.opts())) command.setOptionValue(name, value);
    });
  for (const addCommands of [addRunCommands, addQueryCommands, addDecisionCommands, addMaintenanceCommands])
    addCommands(program);
  program.helpCommand('help [command]', 'explain a command');

  // As commander's default command, `open` would take a mistyped command for its argument and suggest nothing.
  const { operands, unknown } = program.parseOptions(args);
  await program.parseAsync(operands.length + unknown.length === 0 ? ['open', ...args] : args, { from: 'user' });
}
