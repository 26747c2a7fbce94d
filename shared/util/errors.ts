/** An error that the user can act on. Its message says what happened, to what, and what to do next. */
export class UserError extends Error {
  override name = 'UserError';
  /** Identifies the kind of error, for programs and tests. The API passes it on as `data.code`. */
  readonly code: string | undefined;

  constructor(message: string, options: ErrorOptions & { code?: string } = {}) {
    super(message, options);
    this.code = options.code;
  }
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
