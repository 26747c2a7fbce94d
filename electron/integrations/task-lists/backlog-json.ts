import { isRecord } from '#shared/contracts/shape.ts';
import { UserError } from '#shared/util/errors.ts';
import { findColumns, assertItemCount, splitFiles, type FoundItem } from './backlog-item.ts';
import { parseBareJson, parseJson } from '#electron/platform/text/json.ts';

/** Where GitHub, Jira, Linear and plans keep their list. */
const LIST_KEYS = ['issues', 'items', 'tasks', 'nodes', 'backlog', 'data'];

function findItemList(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  if (!isRecord(value)) return undefined;
  return findItemList(value[LIST_KEYS.find((key) => typeof value[key] === 'object') ?? 'repository']);
}

/** One object a line, as `jq -c` and `gh --jq` print them. */
function parseJsonLines(text: string, sourceName: string): unknown[] | undefined {
  const lines = text.split('\n').map((line) => (line.startsWith('//') ? '' : line));
  const nonBlankLines = lines.filter((line) => line.trim());
  if (nonBlankLines.length < 2 || !nonBlankLines.every((line) => line.startsWith('{') && line.trimEnd().endsWith('}')))
    return undefined;
  assertItemCount(nonBlankLines.length, sourceName);
  return lines.flatMap((line, index) => (line.trim() ? [parseBareJson(line, sourceName, index + 1)] : []));
}

const getText = (value: unknown): string | undefined =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;

function createItem(value: unknown, sourceLocation: string): FoundItem {
  if (!isRecord(value)) return { sourceLocation, description: typeof value === 'string' ? value : undefined };
  // Jira keeps all but an issue's key under `fields`.
  const all = Object.entries({ ...(isRecord(value.fields) && value.fields), ...value });
  const fields = all.filter(([, field]) => field !== null && field !== '');
  const columns = findColumns(fields.map(([name]) => name));
  const getValue = (column: number): unknown => fields[column]?.[1];
  const files = getValue(columns.files);
  return {
    sourceLocation,
    id: getText(getValue(columns.id)),
    description: getText(getValue(columns.description)),
    details: getText(getValue(columns.details)),
    files: Array.isArray(files) ? files.flatMap((glob) => getText(glob) ?? []) : splitFiles(getText(files) ?? ''),
  };
}

export function readJsonBacklog(text: string, sourceName: string): FoundItem[] {
  // `gh api --paginate --slurp` gives a list of pages.
  const list = (parseJsonLines(text, sourceName) ?? findItemList(parseJson(text, sourceName)))?.flat();
  if (!list)
    throw new UserError(`${sourceName} contains no list of tasks. Write [{"id": "1", "description": "…"}].`, {
      code: 'no_task_list',
    });
  assertItemCount(list.length, sourceName);
  // GitHub's REST API lists pull requests among the issues.
  return list.flatMap((value, index) =>
    isRecord(value) && value.pull_request ? [] : createItem(value, `item ${index + 1}`),
  );
}
