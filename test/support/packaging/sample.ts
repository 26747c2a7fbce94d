import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { makeRepository } from '../repository.ts';

/** Both kinds of package are made from dist/, so their tests are skipped when another build is under test. */
export const usesOtherBuild = Boolean(process.env.JEFE_DIST);

export function listFiles(directory: string) {
  return readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(directory, join(entry.parentPath, entry.name)).replaceAll('\\', '/'))
    .sort();
}

/** Writes the file that its task is named after. `leak` puts a token in it, and `slow` never exits. */
const AGENT = `
const id = process.env.JEFE_TASK_ID;
const token = ['ghp', require('crypto').createHash('sha1').update(id).digest('hex').slice(0, 36)].join('_');
require('fs').writeFileSync(id + '.txt', id === 'leak' ? token : String(process.pid));
console.log('Wrote the file ' + id + '.txt');
if (id === 'slow') setInterval(() => {}, 1000);
`;

export function makeSampleRepository() {
  const settings = {
    test: 'node --check agent.cjs',
    agents: { script: { type: 'command', command: ['node', 'agent.cjs'] } },
    defaultAgent: 'script',
  };
  return makeRepository({ 'agent.cjs': AGENT, 'jefe.json': JSON.stringify(settings) });
}

export function makeSamplePlan(id: string) {
  const task = { id, role: 'developer', scope: `Write ${id}.txt`, expectedArtifacts: ['file'], files: [`${id}.txt`] };
  return { schemaVersion: '1.0.0', planId: `plan-${id}`, goal: 'Try the package', tasks: [task] };
}
