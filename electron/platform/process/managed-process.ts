import { getOwnRunTags, getRepositoryTag } from './run-tags.ts';
import { listProcesses, listOwnAncestors } from './table.ts';
import { trackProcessTree } from './process-tree.ts';

/** Whether an agent or gate of this repository started this process, even one that cleared its environment. */
export async function isManagedProcess(repositoryGitDir: string): Promise<boolean> {
  const runTag = getRepositoryTag(repositoryGitDir);
  return (
    getOwnRunTags().includes(runTag) ||
    listOwnAncestors(await listProcesses()).some((entry) => entry.runTags.includes(runTag))
  );
}

/** Terminates the agents and gates that a previous owner of this repository left running. Returns the process count. */
export function terminateOrphanedProcesses(repositoryGitDir: string): Promise<number> {
  const runTag = getRepositoryTag(repositoryGitDir);
  return trackProcessTree(listProcesses, (candidate) => candidate.runTags.includes(runTag)).terminate();
}
