import { readGitOutput, splitFields, type GitLocation } from './run.ts';

/** A `value` of null is a key without "=", which git reads as true. */
export type ConfigEntry = readonly [key: string, value: string | null];

function parseEntry(field: string): ConfigEntry {
  const separatorIndex = field.indexOf('\n');
  return separatorIndex < 0 ? [field, null] : [field.slice(0, separatorIndex), field.slice(separatorIndex + 1)];
}

/** Lists the effective config with includes resolved, lowest precedence first. */
export async function listConfig(location: GitLocation): Promise<{ scope: string; entry: ConfigEntry }[]> {
  const fields = splitFields(await readGitOutput(location, ['config', '--list', '--show-scope', '-z']));
  return fields
    .flatMap((scope, index) => (index % 2 === 0 ? [{ scope, entry: parseEntry(fields[index + 1] ?? '') }] : []))
    .filter(({ scope }) => scope !== 'command');
}

/** Parses the output of `git config --list -z`. */
export function parseConfig(output: string): ConfigEntry[] {
  return splitFields(output).map(parseEntry);
}

const quote = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

/** Formats `entries` as the text of a config file. */
export function formatConfig(entries: readonly ConfigEntry[]): string {
  let previousHeader = '';
  const lines = entries.flatMap(([key, value]) => {
    const [, section, subsection, name] = /^([^.]+)(?:\.(.*))?\.([^.]+)$/s.exec(key) ?? [];
    if (!name) return [];
    const header = subsection === undefined ? `[${section}]\n` : `[${section} ${quote(subsection)}]\n`;
    const line = `${header === previousHeader ? '' : header}\t${name}${value === null ? '' : ` = ${quote(value)}`}\n`;
    previousHeader = header;
    return [line];
  });
  return lines.join('');
}
