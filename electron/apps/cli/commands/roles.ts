import { loadRoles } from '#electron/project/roles/roles.ts';
import { findOptionalCheckout } from '../optional-checkout.ts';
import type { Options } from '../options.ts';
import { styleBold, styleDim, printResult } from '../terminal/output.ts';
import { formatWrappedTable } from '../terminal/table.ts';

export async function listRoles(options: Options): Promise<void> {
  const all = await loadRoles(await findOptionalCheckout(options));
  const listed = all.map(({ name, aliases, description, keywords, readOnly, agent, source }) => ({
    name,
    aliases,
    description,
    keywords,
    readOnly,
    agent,
    source,
  }));
  printResult(options, { roles: listed }, () =>
    formatWrappedTable(
      listed.map(({ name, readOnly, source, description }) => [
        styleBold(name),
        styleDim(readOnly ? 'reads' : 'writes'),
        styleDim(source === 'built-in' ? '' : source),
        description,
      ]),
    ),
  );
}
