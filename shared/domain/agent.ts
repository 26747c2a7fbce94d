import type { Usage } from './usage.ts';

/** What every driver turns its agent's output into. `text` contains whole lines, so that a secret is never split. */
export type AgentEvent =
  | { type: 'text'; text: string }
  | { type: 'tool_call'; id: string; name: string; title: string; input: string }
  | { type: 'tool_result'; id: string; output: string; failed: boolean }
  /** The total of this turn so far. */
  | { type: 'usage'; usage: Usage }
  /** The conversation's id, as soon as it is known. */
  | { type: 'session'; id: string }
  /** Said by the program or by Jefe, not by the model. */
  | { type: 'notice'; text: string }
  /** Sent to the agent after its prompt: a follow-up, an answer or a reminder. */
  | { type: 'message'; text: string };

export type TranscriptEntry = AgentEvent & { at: number };

/** What a search looks in. */
export function getSearchableText(entry: TranscriptEntry): string {
  if (entry.type === 'tool_call') return [entry.name, entry.title, entry.input].join('\n');
  if (entry.type === 'tool_result') return entry.output;
  return 'text' in entry ? entry.text : '';
}

/** An agent waits for the user. */
export interface AgentRequest {
  /** Assigned when the request is recorded. Earlier versions did not store it. */
  id?: string;
  kind: 'permission' | 'question';
  text: string;
  /** Suggested answers to a question. */
  choices?: string[];
}

/** Returns the value that an answer names `request` by. It tells two requests with the same text apart. */
export const getRequestId = ({ id, text }: AgentRequest): string => id ?? text;

export interface AgentAnswer {
  /** For a permission. */
  allow?: boolean;
  text?: string;
}

/** What Jefe found out about a configured or installed agent, without calling a model. */
export interface AgentProbe {
  name: string;
  type: string;
  command: string[];
  installed: boolean;
  version: string | null;
  login: 'yes' | 'no' | 'unknown';
  /** What to do next, when something is wrong. */
  advice: string | null;
}

/** The label of the line in which an agent's answer proposes a commit subject. */
export const SUBJECT_LABEL = 'Commit message:';
