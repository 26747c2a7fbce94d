import { rm } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { buildNode } from './build/node.ts';
import { buildNotices, NOTICES_FILE } from './build/notices.ts';
import { buildRenderer } from './build/renderer.ts';

const { values } = parseArgs({ options: { 'node-only': { type: 'boolean' }, 'renderer-only': { type: 'boolean' } } });

// `npm start` takes this file as the sign of a whole build.
await rm(NOTICES_FILE, { force: true });

if (values['node-only']) await buildNode();
else if (values['renderer-only']) await buildRenderer();
else {
  const { buildJsonSchemas, buildTypes } = await import('./build/contracts.ts');
  const [node, renderer] = await Promise.all([buildNode(), buildRenderer(), buildJsonSchemas(), buildTypes()]);
  await buildNotices([...node, ...renderer]);
}
