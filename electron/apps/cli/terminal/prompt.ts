import { createInterface } from 'node:readline/promises';

export function isInteractive(): boolean {
  return process.stdin.isTTY === true && process.stderr.isTTY === true;
}

/** Prompts until the input is not empty. Rejects when `signal` aborts; Ctrl-C and Ctrl-D stop the command. */
export async function promptForText(prompt: string, signal?: AbortSignal): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const interrupt = (): void => void process.emit('SIGINT', 'SIGINT');
  terminal.on('SIGINT', interrupt).on('close', interrupt);
  try {
    for (;;) {
      const answer = (await terminal.question(prompt, { signal })).trim();
      if (answer) return answer;
    }
  } finally {
    terminal.off('close', interrupt).close();
  }
}

export async function promptForConfirmation(question: string, signal?: AbortSignal): Promise<boolean> {
  for (;;) {
    const answer = await promptForText(`${question} [y/n] `, signal);
    if (/^(y|yes|n|no)$/i.test(answer)) return /^y/i.test(answer);
  }
}
