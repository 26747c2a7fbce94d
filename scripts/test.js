import { join } from 'node:path';
import { buildProject } from './bootstrap/build.js';
import { installPackages, installDirectoryPackages } from './bootstrap/packages.js';
import { exitWithError, runNpm, root } from './bootstrap/run.js';
import { installBrowser, installOptionalTools, installPython } from './bootstrap/system.js';

const packages = installPackages();
await Promise.all([
  packages.then(buildProject),
  installDirectoryPackages(join(root, 'test', 'agents')),
  // One after the other, since each may need the system's package manager.
  Promise.all([installPython().then(installOptionalTools), packages]).then(installBrowser),
]);

const failed = [];
for (const suite of ['test:node', 'test:browser']) {
  if (!(await runNpm(['run', '--silent', suite]))) failed.push(`npm run ${suite}`);
}
if (failed.length > 0) exitWithError(`Failed: ${failed.join(', ')}`);
