import { quoteShellWord } from '#shared/util/shell-words.ts';
import type { Options } from '../options.ts';
import { runInSession } from '../session.ts';
import { styleDim, printToStderr } from '../terminal/output.ts';
import { launchAndFollow } from './run.ts';

/** Runs the demo in the terminal. One task fails a gate by design, so a blocked task does not set the exit code. */
export function runTerminalDemo(options: Options): Promise<void> {
  return runInSession({ json: options.json }, async (session) => {
    const { repo, draftId } = await session.api.repos.demo();
    const { plan } = await session.api.drafts.waitUntilIdle({ repo, id: draftId });
    printToStderr(styleDim('The demo’s agent is a script. Git, the gates and the merge queue are real.'));
    await launchAndFollow({ ...session, repo }, { plan, draftId }, { keepGoing: true });
    printToStderr(`\nRun these commands in the demo’s repository: cd ${quoteShellWord(repo)}`);
  });
}
