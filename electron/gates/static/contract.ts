import { isAbsolute, posix, relative, sep } from 'node:path';
import type { SubAgentResult } from '#shared/contracts/result.ts';
import { listChangedPaths, type ChangedFile } from '#shared/domain/change.ts';
import type { Finding, GateResult } from '#shared/domain/gate.ts';
import { pluralize, formatList } from '#shared/util/text.ts';
import { findSafePath, isSubpath } from '#electron/platform/fs/subpaths.ts';
import { maskSecretsSync } from '#electron/platform/secrets/mask.ts';
import type { StaticGateInput } from './gate-input.ts';
import { readObject } from '#electron/platform/git/objects.ts';

type Artifact = SubAgentResult['artifacts'][number];

const LINK_MODE = '120000';
const OUTSIDE = 'leads outside the repository';
const ABSENT = 'does not exist in the committed work';

/** The path from the top of the tree, or null when it leaves it. */
function getTreePath(path: string, workspace: string | null): string | null {
  const inWorkspace = isAbsolute(path) && workspace !== null && isSubpath(workspace, path);
  const normal = posix.normalize((inWorkspace ? relative(workspace, path) : path).replaceAll(sep, '/'));
  if (isAbsolute(normal) || normal.split('/')[0] === '..' || normal.includes('\0')) return null;
  return normal.replace(/^\.\/?$|\/$/, '');
}

async function findArtifactError(
  { path, kind }: Artifact,
  { repository, candidate, reported }: StaticGateInput,
  changed: Map<string, ChangedFile>,
): Promise<string | null> {
  const inTree = getTreePath(path, reported.workspace);
  const file = inTree === null ? undefined : changed.get(inTree);
  // The diff of a link is the link's own text, wherever that points.
  if (file && (file.newMode !== LINK_MODE || kind === 'diff')) return null;
  if (kind !== 'file' && (await findSafePath([reported.recordDirectory], path).catch(() => null))) return null;
  if (inTree === null) return OUTSIDE;
  const { type } = await readObject(repository.root, candidate.head, inTree);
  if (type === 'symlink') return OUTSIDE;
  return type === 'missing' && !file ? ABSENT : null;
}

async function listFindings(input: StaticGateInput): Promise<Finding[]> {
  const { result, resultViolations } = input.reported;
  if (resultViolations.length > 0) return resultViolations.map((message) => ({ message }));
  if (!result) return [{ message: 'The agent gave no result' }];
  if (result.status !== 'completed') {
    return [{ message: `status: the agent reported "${result.status}"${result.error ? `: ${result.error}` : ''}` }];
  }
  // The result is stored masked, so it names a file with a secret in its name by the masked path.
  const listNames = (file: ChangedFile): string[] =>
    listChangedPaths([file]).flatMap((path) => [path, maskSecretsSync(path)]);
  const changed = new Map(input.files.flatMap((file) => listNames(file).map((name) => [name, file] as const)));
  const errors = await Promise.all(result.artifacts.map((artifact) => findArtifactError(artifact, input, changed)));
  return result.artifacts.flatMap(({ path }, index) =>
    errors[index] ? [{ message: `artifacts[${index}].path: ${path} ${errors[index]}` }] : [],
  );
}

export async function evaluateContractGate(input: StaticGateInput): Promise<GateResult> {
  const findings = await listFindings(input);
  if (findings.length > 0) {
    const summary = formatList(
      findings.map(({ message }) => message),
      1,
    );
    return { name: 'contract', status: 'failed', summary, findings };
  }
  const artifacts = pluralize(input.reported.result?.artifacts.length ?? 0, 'artifact');
  return { name: 'contract', status: 'passed', summary: `The result is valid, with ${artifacts}` };
}
