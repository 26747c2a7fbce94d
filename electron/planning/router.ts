import { AUTO_ROLE, isReadOnly, normalizeRoleName, type PlanTask } from '#shared/contracts/plan.ts';
import type { Role, Routing } from '#shared/domain/planning.ts';
import { findChangeWord, isInquiry, findQuestionWord } from './request.ts';
import { findRole } from '#electron/project/roles/roles.ts';
import { splitWords, stemWord } from '#shared/util/words.ts';

/** A task whose artifacts are not known yet may go to any role. */
export type Routable = Pick<PlanTask, 'scope' | 'attachments'> & Partial<Pick<PlanTask, 'role' | 'expectedArtifacts'>>;

interface Keyword {
  role: Role;
  stems: string[];
}

interface Score {
  role: Role;
  matched: string[];
  points: number;
}

/** Their keywords are also the subjects of ordinary work: "Docker image is too large" needs no looker. */
const FOR_INQUIRIES_ONLY = new Set(['librarian', 'looker', 'planner']);

const keywordTables = new WeakMap<readonly Role[], Map<string, Keyword[]>>();

/** Keywords by their first stem, longest first. */
function getKeywordTable(roles: readonly Role[]): Map<string, Keyword[]> {
  let table = keywordTables.get(roles);
  if (table) return table;
  keywordTables.set(roles, (table = new Map()));
  const keywords = roles.flatMap((role) =>
    role.keywords.map((text) => ({ role, stems: splitWords(text).map(stemWord) })),
  );
  for (const keyword of keywords.sort((a, b) => b.stems.length - a.stems.length)) {
    const [first] = keyword.stems;
    if (first) table.set(first, [...(table.get(first) ?? []), keyword]);
  }
  return table;
}

/** A word is a point and a phrase two, each counted once. The words of a phrase do not count again on their own. */
function scoreRoles(text: string, candidates: readonly Role[], table: Map<string, Keyword[]>): Score[] {
  const scores = new Map<Role, Score>(candidates.map((role) => [role, { role, matched: [], points: 0 }]));
  const words = splitWords(text.toLowerCase());
  const stems = words.map(stemWord);
  const countedKeywords = new Set<string>();
  for (let index = 0, length = 1; index < stems.length; index += length) {
    const found = (table.get(stems[index] ?? '') ?? []).filter(
      (keyword) => scores.has(keyword.role) && keyword.stems.every((part, offset) => part === stems[index + offset]),
    );
    length = found[0]?.stems.length ?? 1;
    for (const keyword of found) {
      const score = scores.get(keyword.role);
      const name = `${keyword.role.name} ${keyword.stems.join(' ')}`;
      if (!score || keyword.stems.length < length || countedKeywords.has(name)) continue;
      countedKeywords.add(name);
      score.matched.push(words.slice(index, index + length).join(' '));
      score.points += Math.min(length, 2);
    }
  }
  return [...scores.values()];
}

/** The sort is stable, so a tie goes to the earlier role. */
function findBestScore(scores: readonly Score[]): Score | undefined {
  return scores.filter(({ points }) => points > 0).sort((a, b) => b.points - a.points)[0];
}

function chooseRole(task: Routable, roles: readonly Role[]): Routing {
  const { scope, expectedArtifacts, attachments = [] } = task;
  const wantsReport = expectedArtifacts !== undefined && isReadOnly({ expectedArtifacts });
  const change = findChangeWord(scope);
  const mustWrite = change !== undefined || (expectedArtifacts !== undefined && !wantsReport);
  const question = mustWrite ? undefined : findQuestionWord(scope);
  const inquires = wantsReport || isInquiry(scope);
  const candidates = roles.filter(
    ({ name, readOnly }) => !readOnly || (!mustWrite && (inquires || !FOR_INQUIRIES_ONLY.has(name))),
  );
  const scores = scoreRoles(scope, candidates, getKeywordTable(roles));
  const createRouting = (role: string, matched: string[], reason: string): Routing => {
    const among = change
      ? `; "${change}" asks for a change`
      : mustWrite
        ? '; its artifacts need a role that writes'
        : '';
    return { role, matched, reason: `Routed to ${role}: ${reason}${among}.` };
  };

  if (!mustWrite && attachments.length > 0)
    return createRouting('looker', attachments, 'it has an image or PDF to read');
  const reader = wantsReport || question ? findBestScore(scores.filter(({ role }) => role.readOnly)) : undefined;
  if (!reader && question) return createRouting('explorer', [question], `"${question}" asks about the code`);
  const winner = reader ?? findBestScore(scores);
  if (!winner) return createRouting('developer', [], 'no keyword matched');
  return createRouting(
    winner.role.name,
    winner.matched,
    `it matched ${winner.matched.map((word) => `"${word}"`).join(', ')}`,
  );
}

/** The role that the task names, or the router's choice for `auto`. An unknown role is a UserError. */
export function routeTask(task: Routable, roles: readonly Role[]): Routing {
  if (task.role === undefined || normalizeRoleName(task.role) === AUTO_ROLE) return chooseRole(task, roles);
  const { name } = findRole(roles, task.role);
  return {
    role: name,
    matched: [],
    reason: `The plan names ${name}${name === task.role ? '' : ` (as ${task.role})`}.`,
  };
}

export function getDefaultArtifacts(role: Role): string[] {
  return [role.readOnly ? 'report' : 'diff'];
}
