import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Turn } from './driver.ts';

/** Jefe's words come first, since the programs take a message that starts with a slash for a command. */
export function buildResumeMessage(turn: Turn, message: string): string {
  return `Continue in ${turn.workspace}.\n\n${message}`;
}

/** A program that is started without the repository's settings skips its instructions file, so the prompt names it. */
export function buildInitialPrompt(turn: Turn, instructionFiles: readonly string[]): string {
  const file = instructionFiles.find((name) => existsSync(join(turn.workspace, name)));
  return file
    ? `${turn.prompt}\n\nThis repository's instructions for agents are in ${file}. Read them first.`
    : turn.prompt;
}

export function formatResumeFailure(reason: string): string {
  return `The earlier conversation could not be loaded, so the agent starts a new one with the full prompt. ${reason}`;
}
