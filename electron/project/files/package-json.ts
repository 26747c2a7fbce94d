import { load } from 'js-yaml';
import { isRecord } from '#shared/contracts/shape.ts';

export type Fields = Record<string, unknown>;

export const getFields = (value: unknown): Fields => (isRecord(value) ? value : {});

/** A file that its own tool cannot read sets nothing; that tool will say so when a gate runs it. */
export function parseFields(parse: (text: string) => unknown, text: string): Fields {
  try {
    return getFields(parse(text.replace(/^\uFEFF/, '')));
  } catch {
    return {};
  }
}

export function parseManifest(text: string): Fields {
  return parseFields(JSON.parse, text);
}

export function parseScripts(manifest: string): Record<string, string> {
  const scripts = Object.entries(getFields(parseManifest(manifest).scripts));
  return Object.fromEntries(scripts.map(([name, script]) => [name, String(script)]));
}

export function parsePnpmWorkspace(text: string): Fields {
  return text === '' ? {} : parseFields(load, text);
}

/** The globs of a monorepo's packages. */
export function listWorkspacePatterns(manifest: string, pnpmWorkspace: string): string[] {
  const { workspaces } = parseManifest(manifest);
  const patterns = parsePnpmWorkspace(pnpmWorkspace).packages ?? getFields(workspaces).packages ?? workspaces;
  return Array.isArray(patterns) ? patterns.map(String) : [];
}
