import { CommanderError } from 'commander';
import { getErrorMessage } from '#shared/util/errors.ts';
import { EXIT, exitProcess } from './exit.ts';
import { runProgram } from './program/program.ts';
import { printToStderr } from './terminal/output.ts';

// A closed pipe, as with `head`, must not terminate a process that runs agents.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

function reportError(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.usage;
    return;
  }
  printToStderr({ text: getErrorMessage(error), style: 'red' });
  if (process.env.JEFE_DEBUG) console.error(error);
  process.exitCode = EXIT.failed;
}

void runProgram(process.argv.slice(2)).catch(reportError).then(exitProcess);
