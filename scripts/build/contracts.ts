import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import * as z from 'zod';
import { distDirectory, packageRoot } from '#electron/platform/fs/locations.ts';
import { planSchema, resultSchema, settingsFileSchema } from '#shared/contracts/index.ts';

const SCHEMAS = {
  plan: planSchema.meta({ title: 'OrchestrationPlan' }),
  result: resultSchema.meta({ title: 'SubAgentResult' }),
  settings: settingsFileSchema.meta({ title: 'jefe.json' }),
};

/** In draft 7, the newest that every editor checks in full. */
export async function buildJsonSchemas(): Promise<void> {
  await mkdir(join(distDirectory, 'schemas'), { recursive: true });
  for (const [name, schema] of Object.entries(SCHEMAS)) {
    const json = z.toJSONSchema(schema, { target: 'draft-7', io: 'input' });
    await writeFile(join(distDirectory, 'schemas', `${name}.json`), `${JSON.stringify(json, null, 2)}\n`);
  }
}

export async function buildTypes(): Promise<void> {
  const outDir = join(distDirectory, 'types');
  await rm(outDir, { recursive: true, force: true });
  const project = join(packageRoot, 'scripts', 'build', 'tsconfig.contracts.json');
  await execa('tsc', ['--project', project, '--outDir', outDir], { preferLocal: true, cwd: packageRoot });
}
