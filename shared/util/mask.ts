/** Replaces a secret wherever text is shown or logged. */
export const MASK = '[masked]';
