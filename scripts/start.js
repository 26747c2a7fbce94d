import { join } from 'node:path';
import { buildProject, dist, isBuilt } from './bootstrap/build.js';
import { removeNpmVariables } from './bootstrap/outside-npm.js';
import { installPackages } from './bootstrap/packages.js';
import { runProcess, ownNode } from './bootstrap/run.js';
import { installSandboxOnce } from './bootstrap/sandbox.js';

await installPackages();
if (!isBuilt()) await buildProject();
await installSandboxOnce();

// Ctrl+C reaches Jefe too, which needs a moment to stop its agents.
process.on('SIGINT', () => undefined);

// The project's own Node, since Electron's download needs a newer one than Jefe does.
process.exitCode = await runProcess(ownNode, [join(dist, 'cli.js'), ...process.argv.slice(2)], {
  cwd: process.env.INIT_CWD,
  env: removeNpmVariables(process.env),
});
