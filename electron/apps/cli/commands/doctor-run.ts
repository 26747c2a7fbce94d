import type { Diagnosis } from '#shared/api/settings.ts';
import type { GateResult } from '#shared/domain/gate.ts';
import { setExitStatus } from '../exit.ts';
import type { Options } from '../options.ts';
import { runInSession } from '../session.ts';
import { styleBold, styleDim, printResult, printToStderr, type Line } from '../terminal/output.ts';
import { formatGates } from '../views/gates.ts';
import { formatOutputTail } from '../views/task-detail.ts';

/** Runs the project's commands on the target and prints each result, with the output of those that fail. */
export function runTargetCommands(options: Options, diagnosis: Diagnosis): Promise<void> {
  return runInSession(options, async ({ api, repo, signal }) => {
    printToStderr(styleDim('Running the project’s commands as a gate would…'));
    const { branch, gates } = await api.settings.checkTarget({ repo }, { signal });
    const readOutput = async ({ command, log }: GateResult): Promise<Line[]> =>
      log ? formatOutputTail(command, (await api.records.log({ repo, id: log })).content) : [];
    const failedGates = gates.filter(({ status }) => status === 'failed');
    const outputs = await Promise.all(failedGates.map(readOutput));
    printResult(options, { ...diagnosis, branch, gates }, () => [
      '',
      styleBold(`Commands on ${branch}`),
      ...(gates.length > 0 ? formatGates(gates) : ['  There is no command to run. Set "test" in jefe.json.']),
      ...outputs.flat(),
    ]);
    setExitStatus(failedGates.length === 0);
  });
}
