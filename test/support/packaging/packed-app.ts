import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { extractAll } from '@electron/asar';
import { createORPCClient } from '@orpc/client';
import { RPCLink } from '@orpc/client/message-port';
import { onTestFinished, vi } from 'vitest';
import { packageRoot } from '#electron/platform/fs/locations.ts';
import type { Api } from '#shared/api/contract.ts';
import { makeTempDirectory, writeFiles } from '../repository.ts';

/** In Electron's binary the fuses follow this text, a version and their number. */
const FUSE_MARKER = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x08';

/** Runs electron-builder with the project's settings on a stub of Electron, and replaces the archive with its extracted contents. */
export function packApp() {
  const [stub, output] = [makeTempDirectory('electron'), makeTempDirectory('release')];
  writeFiles(stub, { electron: `${FUSE_MARKER}10110001`, 'resources/none': '' });
  const settings = [`--config.electronDist=${stub}`, `--config.directories.output=${output}`];
  const builder = join(packageRoot, 'node_modules/electron-builder/cli.js');
  const env = { ...process.env, NO_UPDATE_NOTIFIER: '1' };
  execFileSync(process.execPath, [builder, '--linux', 'dir', '--x64', ...settings], { cwd: packageRoot, env });

  const resources = join(output, 'linux-unpacked/resources');
  const archive = join(resources, 'app.asar');
  renameSync(archive, `${archive}.packed`);
  extractAll(`${archive}.packed`, archive);
  writeFiles(resources, { 'node_modules/electron/package.json': '{"main": "index.mjs"}' });
  cpSync(join(import.meta.dirname, 'electron-stub.mjs'), join(resources, 'node_modules/electron/index.mjs'));
  const fuses = readFileSync(join(output, 'linux-unpacked/jefe-desktop'), 'utf8').slice(FUSE_MARKER.length);
  return { archive, resources, fuses };
}

/** Starts the packed main process under Node, with the stub for Electron. */
export async function startApp(archive: string, ...args: string[]) {
  const { main } = JSON.parse(readFileSync(join(archive, 'package.json'), 'utf8'));
  const env = { ...process.env, JEFE_HOME: makeTempDirectory('home') };
  const child = fork(join(archive, main), ['--from-terminal', ...args], {
    env,
    execArgv: [],
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  const exited = once(child, 'exit');
  onTestFinished(async () => void (child.kill(), await exited));

  const reports: { name: string; args: any[] }[] = [];
  child.on('message', (report: any) => reports.push(report));
  const calls = (name: string) => reports.filter((report) => report.name === name).map(({ args }) => args);
  const act = (action: string, value?: unknown) => void child.send({ action, value });
  const port = {
    postMessage: (data: unknown) => act('post', data),
    on(event: string, listener: (event: { data: unknown }) => void) {
      if (event !== 'message') return;
      child.on('message', ({ name, args }: any) => name === 'port.postMessage' && listener({ data: args[0] }));
    },
  };

  /** The arguments of the nth call, once it has been made. */
  const called = (name: string, nth = 1) => vi.waitUntil(() => calls(name)[nth - 1], { timeout: 40_000 });
  await called('window.loaded');
  return { api: createORPCClient(new RPCLink({ port })) as Api, act, calls, called, exited };
}
