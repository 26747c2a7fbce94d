import { buildProject, isBuilt } from './bootstrap/build.js';
import { installPackages } from './bootstrap/packages.js';

// npm also runs `prepare` after each install in a checkout, where `npm start` and `npm test` build for themselves.
// It names the package's source only when it packs it or installs it somewhere else, as from a git URL.
if (process.env.npm_package_resolved) {
  // Or the install below would come back here.
  delete process.env.npm_package_resolved;
  await installPackages();
  if (!isBuilt()) await buildProject();
}
