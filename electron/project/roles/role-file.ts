import { load, YAMLException } from 'js-yaml';
import * as z from 'zod';
import { nameField } from '#shared/contracts/fields.ts';
import { suggestNearestName } from '#shared/contracts/nearest.ts';
import { checkShape } from '#shared/contracts/shape.ts';
import { formatViolation } from '#shared/contracts/violations.ts';
import { UserError } from '#shared/util/errors.ts';
import type { Role } from '#shared/domain/planning.ts';
import { createLineError } from '#electron/platform/text/text-files.ts';
import { getFields } from '../files/package-json.ts';

const frontMatterSchema = z
  .object({
    description: z.string(),
    aliases: z.array(nameField),
    keywords: z.array(nameField),
    readOnly: z.boolean(),
    agent: nameField.nullable(),
  })
  .partial();

const NEW_ROLE = { description: '', aliases: [], keywords: [], readOnly: false, agent: null };

function readFrontMatter(yaml: string, path: string): z.infer<typeof frontMatterSchema> {
  let fields: unknown;
  try {
    fields = /^\s*[^#\s]/m.test(yaml) ? load(yaml) : {};
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw createLineError(path, (error.mark?.line ?? 0) + 2, `${error.reason}.`, 'invalid_role_file');
  }
  const { value, violations } = checkShape(frontMatterSchema, fields);
  // An unknown field is an error: a misspelled `readOnly` must not let a role write.
  const fieldNames = [...Object.keys(frontMatterSchema.shape), '$schema'];
  const unknownFields = Object.keys(getFields(fields))
    .filter((name) => !fieldNames.includes(name))
    .map((name) => ({
      path: name.slice(0, 80),
      message: `is not a known field${suggestNearestName(name, fieldNames)}`,
    }));
  const problems = [...violations, ...unknownFields].map(formatViolation);
  if (value && problems.length === 0) return value;
  throw new UserError(`The front matter of ${path} is invalid. ${problems.join('. ')}.`, { code: 'invalid_role_file' });
}

/** What the file leaves out comes from the role that it overrides. */
export function parseRoleFile(
  file: { name: string; path: string; markdown: string; source: Role['source'] },
  overridden?: Role,
): Role {
  const { name, path, markdown, source } = file;
  const [head = '', yaml = ''] =
    /^---[ \t]*\n([^]*?)^---[ \t]*$/m.exec(markdown.startsWith('---') ? markdown : '') ?? [];
  if (!head && markdown.startsWith('---'))
    throw createLineError(path, 1, 'the front matter has no closing "---" line.', 'invalid_role_file');
  const text = markdown.slice(head.length).trim() || overridden?.text;
  if (!text)
    throw new UserError(`${path} has no text. Describe the role and what it must not do.`, {
      code: 'invalid_role_file',
    });
  return { ...NEW_ROLE, ...overridden, ...readFrontMatter(yaml, path), name, text, markdown, source };
}
