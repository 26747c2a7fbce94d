// Everything in this directory runs before any package is installed, so it is plain JavaScript for Node 20.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** The newer Node that is installed with the packages. */
export const ownNode = join(root, 'node_modules', 'node', 'bin', process.platform === 'win32' ? 'node.exe' : 'node');

/**
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<number>} 1 if the program was not found or was killed.
 */
export async function runProcess(program, args, options = {}) {
  const child = spawn(program, args, { cwd: root, stdio: 'inherit', ...options });
  const forwardSignal = () => child.kill();
  process.on('SIGTERM', forwardSignal);
  const [code] = await once(child, 'exit').catch(() => [null]);
  process.off('SIGTERM', forwardSignal);
  return code ?? 1;
}

/** @param {Parameters<typeof runProcess>} command */
export async function tryRunProcess(...command) {
  return (await runProcess(...command)) === 0;
}

/**
 * Runs the npm that started this script. Going through Node needs no shell, which `npm.cmd` would.
 * @param {string[]} args
 */
export function runNpm(args, cwd = root, node = process.env.npm_node_execpath ?? process.execPath) {
  const cli = process.env.npm_execpath;
  if (!cli) exitWithError('Start this script through npm, as `npm start` or `npm test`.');
  return tryRunProcess(node, [cli, ...args], { cwd });
}

/**
 * @param {string} message
 * @returns {never}
 */
export function exitWithError(message) {
  console.error(message);
  process.exit(1);
}
