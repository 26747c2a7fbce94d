import type { Change } from '#shared/domain/change.ts';
import type { Finding } from '#shared/domain/gate.ts';
import type { WithdrawnChange } from '#shared/domain/withdrawn-changes.ts';
import { readObject } from '#electron/platform/git/objects.ts';
import type { StaticGateInput } from './gate-input.ts';

interface LineDifference {
  /** The text of each line that only `head` has, and its line number there. */
  added: Map<string, number>;
  removed: string[];
}

/** Indentation is ignored, and so are lines of only punctuation, which any two changes have in common. */
async function readLines(root: string, commit: string, path: string): Promise<Map<string, number>> {
  const { text } = await readObject(root, commit, path);
  const lines = text.split('\n').map((line, index) => [line.trim(), index + 1] as const);
  return new Map(lines.filter(([line]) => /[\p{L}\p{N}]/u.test(line)));
}

async function compareLines(root: string, { base, head }: Change, path: string): Promise<LineDifference> {
  const [before, after] = await Promise.all([readLines(root, base, path), readLines(root, head, path)]);
  return {
    added: new Map([...after].filter(([line]) => !before.has(line))),
    removed: [...before.keys()].filter((line) => !after.has(line)),
  };
}

async function findInFile(
  { repository: { root }, candidate }: StaticGateInput,
  { id, cause, candidate: withdrawnCandidate }: WithdrawnChange,
  path: string,
): Promise<Finding[]> {
  const [withdrawn, own] = await Promise.all([
    compareLines(root, withdrawnCandidate, path),
    compareLines(root, candidate, path),
  ]);
  const source = cause === 'changed' ? `a replaced version of ${id}` : `${id}, which was ${cause}`;
  const line = [...own.added].find(([text]) => withdrawn.added.has(text))?.[1];
  if (line) return [{ message: `It contains lines of ${source}`, path, line }];
  // Two independent edits of one line both remove it, so only a pure deletion counts.
  const ownRemoved = new Set(own.removed);
  const repeatsDeletion = withdrawn.added.size === 0 && withdrawn.removed.some((text) => ownRemoved.has(text));
  return repeatsDeletion ? [{ message: `It repeats a deletion of ${source}`, path }] : [];
}

/** Finds where the candidate brings back a change that it was once made on top of, and that was withdrawn. */
export async function findWithdrawnLines(input: StaticGateInput): Promise<Finding[]> {
  const ownPaths = new Set(input.candidate.paths);
  const searches = input.requirements.withdrawnChanges.flatMap((change) =>
    change.candidate.paths.filter((path) => ownPaths.has(path)).map((path) => findInFile(input, change, path)),
  );
  return (await Promise.all(searches)).flat();
}
