const MEBIBYTE = 1024 * 1024;

/** Bounds on what Jefe accepts. Each is far above real use; docs/limits.md lists them for users. */
export const LIMITS = {
  inputFileBytes: 32 * MEBIBYTE,
  /** Of a plan, result, settings file or backlog. Each line and each separator costs a reader far more than a byte. */
  inputLines: 1_000_000,
  inputSeparators: 3_000_000,
  nesting: 64,
  tasksInPlan: 2_000,
  backlogItems: 100_000,
  descriptionLength: 50_000,
  idLength: 500,
  /** An image or PDF. In base64 it must fit one line of an agent's stream. */
  attachmentBytes: 20 * MEBIBYTE,
  /** One line of an agent's protocol stream. */
  agentLineBytes: 32 * MEBIBYTE,
  /** An agent or a gate command that prints more than this is stopped. */
  outputBytes: 1024 * MEBIBYTE,
  /** How much of one transcript or one gate log is kept. */
  storedOutputBytes: 64 * MEBIBYTE,
  /** The text of one task's change. */
  patchBytes: 256 * MEBIBYTE,
  attemptsWithoutUser: 5,
} as const;
