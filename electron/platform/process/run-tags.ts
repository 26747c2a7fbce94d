import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { hashStrings } from '#electron/platform/text/hash.ts';

/**
 * Inherited by all that an agent or gate starts, whatever its process group. It contains one run tag for each Jefe above
 * the process, since a gate may itself run Jefe on another repository.
 */
export const RUN_TAGS_VARIABLE = 'JEFE_RUNS';

/** How every run tag for this repository begins. */
export function getRepositoryTag(gitDir: string): string {
  return `${hashStrings(resolve(gitDir)).slice(0, 16)}:`;
}

export function createRunTag(gitDir: string): string {
  return getRepositoryTag(gitDir) + randomUUID();
}

export function getOwnRunTags(): string {
  return process.env[RUN_TAGS_VARIABLE] ?? '';
}

export function buildChildRunTags(runTag: string): string {
  return [getOwnRunTags(), runTag].filter(Boolean).join(',');
}

const ASSIGNMENT = new RegExp(`(?:^|[\\0 ])${RUN_TAGS_VARIABLE}=([\\w:,-]*)`);

/** The run tags in an environment as the system lists it: separated by NUL or by spaces. */
export function parseRunTags(environment: string): string {
  return ASSIGNMENT.exec(environment)?.[1] ?? '';
}
