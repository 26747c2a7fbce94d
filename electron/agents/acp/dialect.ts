import type { Environment } from '#electron/platform/process/environment.ts';
import type { Failure } from '../failure.ts';

/** What one ACP program needs beyond the protocol. */
export interface Dialect {
  args: string[];
  env: Environment;
  /** The model is among `args`, so it need not be chosen in the session. */
  takesModelArgument?: boolean;
  /** Files of instructions that it does not read by itself when started this way. */
  instructionFiles: string[];
  /** It passes any media type in an image block to the model. */
  takesPdfAsImage?: boolean;
  /** A prompt that is cancelled while the model writes leaves the conversation, with all that followed it. */
  dropsCancelledPrompt?: boolean;
  /** Each `usage_update` counts one model request, and not only the size of the context. */
  updatesPerRequest?: boolean;
  /** The conversation's tokens so far, where the protocol gives only those of the last request. */
  countTokens?(sessionId: string): Promise<number>;
  /** Requests that it makes though Jefe does not offer them, and that need no action. */
  ignoredRequests?: string[];
  ignoredStderr?: RegExp;
  /** Detects, in a thought or on standard error, a 401 or 429 that the program would retry for minutes. */
  detectFatalRetry?(text: string): Failure | null;
}

export const PLAIN_DIALECT: Dialect = { args: [], env: {}, instructionFiles: [] };
