import * as z from 'zod';
import { relativePathField } from '#shared/contracts/fields.ts';
import { checkShape, quoteValue } from '#shared/contracts/shape.ts';
import { UserError } from '#shared/util/errors.ts';
import { LIMITS } from '#shared/util/limits.ts';

export interface BacklogItem {
  id: string;
  /** What is routed and compared: the title, where there is one. */
  description: string;
  /** The body under a title. It goes into the plan. */
  details?: string;
  files?: string[];
}

/** An item as a reader found it. `sourceLocation` is, for example, "line 4". */
export interface FoundItem extends Partial<BacklogItem> {
  sourceLocation: string;
}

const MAX_FILE_COUNT = 1_000;

/** The names that trackers give each field, in order of precedence. */
const FIELD_NAMES = {
  id: [
    'issuekey',
    'key',
    'number',
    'issuenumber',
    'iid',
    'identifier',
    'id',
    'taskid',
    'issueid',
    'workitemid',
    'ticketid',
    '#',
  ],
  title: ['title', 'summary', 'subject', 'taskname', 'tasktitle', 'issuetitle'],
  body: ['description', 'body', 'scope', 'details', 'taskdescription'],
  label: ['task', 'name', 'issue', 'item', 'todo', 'text'],
  files: ['files'],
};

/** For each field, the position of its column or key; -1 where there is none. */
export type Columns = Record<'id' | 'description' | 'details' | 'files', number>;

export function findColumns(names: readonly string[]): Columns {
  const plain = names.map((name) => name.toLowerCase().replace(/[\s_:*"-]/g, ''));
  const findColumn = (fieldNames: string[]): number =>
    fieldNames.map((name) => plain.indexOf(name)).find((index) => index >= 0) ?? -1;
  const texts = [FIELD_NAMES.title, FIELD_NAMES.body, FIELD_NAMES.label].map(findColumn);
  const [title = -1, body = -1] = texts;
  return {
    id: findColumn(FIELD_NAMES.id),
    description: texts.find((index) => index >= 0) ?? -1,
    details: title >= 0 ? body : -1,
    files: findColumn(FIELD_NAMES.files),
  };
}

/** Globs in one cell. A comma inside braces belongs to its glob. */
export function splitFiles(cell: string): string[] {
  return cell.split(/[;\n]|,(?![^{},]{0,200}(?:,[^{},]{0,200}){0,20}\})/).flatMap((glob) => glob.trim() || []);
}

function findItemError({ id = '', description, files = [] }: FoundItem): string | undefined {
  if (!description?.trim()) return 'this item has no title or description. Fill it in, or remove the item.';
  if (description.length > LIMITS.descriptionLength)
    return `the text is over ${LIMITS.descriptionLength} characters. Shorten it.`;
  if (id.length > LIMITS.idLength) return `the id is over ${LIMITS.idLength} characters. Shorten it.`;
  if (files.length > MAX_FILE_COUNT)
    return `it lists more than ${MAX_FILE_COUNT} files. List their directories instead.`;
  const glob = files.find((path) => !relativePathField.safeParse(path).success);
  if (glob === undefined) return undefined;
  const [violation] = checkShape(z.object({ glob: relativePathField }), { glob }).violations;
  return `${quoteValue(glob)} in files ${violation?.message}.`;
}

export function assertItemCount(count: number, sourceName: string): void {
  if (count <= LIMITS.backlogItems) return;
  throw new UserError(`${sourceName} has more than ${LIMITS.backlogItems} items. Split it into parts.`, {
    code: 'input_too_large',
  });
}

/** Checks the items, and numbers those that have no id by their position. */
export function validateItems(found: readonly FoundItem[], sourceName: string): BacklogItem[] {
  assertItemCount(found.length, sourceName);
  if (found.length === 0)
    throw new UserError(`${sourceName} contains no open tasks. Add one, or choose another file.`, {
      code: 'no_open_tasks',
    });
  const explicitIds = new Set(found.map(({ id }) => id));
  const locationsById = new Map<string, string>();
  return found.map((item, index) => {
    const { sourceLocation, description = '', files } = item;
    let id = item.id || String(index + 1);
    while (!item.id && explicitIds.has(id)) id = `item-${id}`;
    const duplicateError =
      locationsById.has(id) && `the id ${quoteValue(id)} is also at ${locationsById.get(id)}. Give each item its own.`;
    const error = findItemError(item) ?? duplicateError;
    if (error) throw new UserError(`${sourceName}, ${sourceLocation}: ${error}`, { code: 'invalid_item' });
    locationsById.set(id, sourceLocation);
    const details = item.details?.trim().slice(0, Math.max(LIMITS.descriptionLength - description.length - 2, 0));
    return { id, description, ...(details && { details }), ...(files?.length && { files }) };
  });
}
