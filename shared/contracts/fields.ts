import * as z from 'zod';
import { LIMITS } from '../util/limits.ts';

const createNonBlankSchema = (maxLength: number): z.ZodString =>
  z.string().min(1).max(maxLength).regex(/\S/, 'must not be blank');

/** A NUL cannot be passed to another program, in an argument or in its environment. */
export const forbidNul = (schema: z.ZodString): z.ZodString =>
  schema.refine((text) => !text.includes('\0'), 'must not contain a NUL character');

export const nameField = forbidNul(createNonBlankSchema(LIMITS.idLength));
export const proseField = createNonBlankSchema(LIMITS.descriptionLength);

const MAX_PATH_LENGTH = 4096;

/** A path or glob that cannot leave its directory, on POSIX or on Windows. */
export const relativePathField = forbidNul(createNonBlankSchema(MAX_PATH_LENGTH))
  .refine((path) => !/^!?([/\\]|[a-z]:[/\\]|~[/\\])/i.test(path), 'must be a relative path, not an absolute one')
  .refine((path) => !/(^!?|[/\\])\.\.([/\\]|$)/.test(path), 'must stay inside its directory, without ".."');
