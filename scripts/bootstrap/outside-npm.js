import { delimiter } from 'node:path';

const ADDED_TO_PATH = /[\\/](node_modules[\\/]\.bin|node-gyp-bin)$/;

/**
 * The environment as it was before `npm run`. Without this, a user's gates would run Jefe's own Node, vitest and
 * tsc, and their `npm` would take Jefe's settings for theirs.
 * @param {NodeJS.ProcessEnv} env
 * @returns {NodeJS.ProcessEnv}
 */
export function removeNpmVariables(env) {
  const retained = Object.entries(env).filter(([name]) => !/^(npm_.*|INIT_CWD|NODE)$/.test(name));
  /** @param {string} path */
  const filterPath = (path) =>
    path
      .split(delimiter)
      .filter((directory) => !ADDED_TO_PATH.test(directory))
      .join(delimiter);
  // Windows spells it `Path`.
  return Object.fromEntries(
    retained.map(([name, value = '']) => [name, /^path$/i.test(name) ? filterPath(value) : value]),
  );
}
