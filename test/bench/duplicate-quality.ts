// Usage: node test/bench/duplicate-quality.ts BACKLOG.json
// The file lists {id, description}, oldest first. `duplicateOf` lists the earlier items that it duplicates, and
// `distinct: true` marks one that has no duplicate at all.
import { readJsonFile } from '#electron/platform/text/json.ts';
import { SIMILAR_RATIO } from '#electron/planning/duplicates/similar.ts';
import { loadRoles } from '#electron/project/roles/roles.ts';
import { triageBacklog, type TriagedItem } from '#electron/planning/triage.ts';

interface Labelled {
  id: string;
  description: string;
  duplicateOf?: string[];
  distinct?: boolean;
}

const [path] = process.argv.slice(2);
if (!path) {
  console.error('Usage: node test/bench/duplicate-quality.ts BACKLOG.json');
  process.exit(2);
}

const items = (await readJsonFile(path)) as Labelled[];
const triaged = await triageBacklog(items, await loadRoles(null));

function formatRatio(hits: boolean[]) {
  const count = hits.filter(Boolean).length;
  return `${(count / hits.length).toFixed(3)} (${count} of ${hits.length})`;
}

function measure(isReported: (match: TriagedItem['duplicates'][number]) => boolean) {
  const rows = items.map((item, index) => ({ ...item, reported: triaged[index].duplicates.filter(isReported) }));
  const duplicates = rows.filter((row) => row.duplicateOf?.length);
  return {
    recall: formatRatio(duplicates.map((row) => row.reported.some(({ id }) => row.duplicateOf!.includes(id)))),
    'false alarms': formatRatio(rows.filter((row) => row.distinct).map((row) => row.reported.length > 0)),
  };
}

console.table({
  [`difflib ratio >= ${SIMILAR_RATIO}`]: measure(({ ratio }) => ratio >= SIMILAR_RATIO),
  likely: measure(({ level }) => level === 'likely'),
});
