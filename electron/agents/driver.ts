import type { AgentConfig } from '#shared/contracts/settings.ts';
import type { AgentAnswer, AgentEvent, AgentRequest } from '#shared/domain/agent.ts';
import type { Usage } from '#shared/domain/usage.ts';

/** One prompt, and all that the agent does until it answers. */
export interface Turn {
  agent: AgentConfig;
  workspace: string;
  /** The role's text and the four parts. Used when there is no conversation to resume, or resuming fails. */
  prompt: string;
  /** Continues a conversation with only what is new. `spent` is what it had reported before this turn. */
  resume?: { session: string; message: string; spent: Usage };
  readOnly: boolean;
  /** Absolute paths of images and PDFs that go with `prompt`. A resumed conversation already contains them. */
  attachments: string[];
  /** Directories outside the workspace that the agent may read: its dependencies' full reports. */
  readable: string[];
  /** The project's commands and the task's `verify`, which the agent may run without asking. */
  commands: string[];
  /** The `JEFE_*` variables. */
  env: Record<string, string>;
  /** The repository's git directory. It tags the processes, so that a restart finds orphaned ones. */
  repository: string;
  /** Stops the agent and every process that it started. */
  signal: AbortSignal;
  /** The driver waits for a returned promise before it reads on, which keeps memory bounded. */
  emit(event: AgentEvent): void | Promise<void>;
  /** If no interactive client is connected, the caller aborts `signal` and this rejects. */
  requestUserInput(request: AgentRequest): Promise<AgentAnswer>;
}

/** The options for starting an agent's program, with or without a prompt. */
export type AgentStartOptions = Pick<Turn, 'agent' | 'workspace' | 'env' | 'repository' | 'signal' | 'emit'>;

export type TurnEnd =
  | { kind: 'answered' }
  | { kind: 'aborted' }
  | { kind: 'rate_limited'; message: string; retryAt: number | null }
  | { kind: 'missing' | 'login' | 'failed'; message: string };

export interface TurnResult {
  end: TurnEnd;
  /** The agent's final text. */
  answer: string;
  /** Null until the conversation contains this turn's prompt: resuming it earlier would lose that. */
  session: string | null;
  /** Of this turn alone. */
  usage: Usage;
  /** The command line that was started. */
  launched: string[];
}

/** Never rejects for a failure of the agent, and leaves no process behind. */
export type Driver = (turn: Turn) => Promise<TurnResult>;
