import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { packageRoot } from '#electron/platform/fs/locations.ts';
import { makeTempDirectory, writeFiles } from '#test/support/repository.ts';
import { removeNpmVariables } from '../../scripts/bootstrap/outside-npm.js';
import { isInstalled } from '../../scripts/bootstrap/packages.js';
import { installSandboxOnce } from '../../scripts/bootstrap/sandbox.js';

it("keeps npm's settings and Jefe's own tools from what `npm start` runs", () => {
  const PATH = ['/jefe/node_modules/.bin', '/npm/run-script/lib/node-gyp-bin', '/usr/bin'].join(delimiter);
  const env = { PATH, npm_config_local_prefix: '/jefe', INIT_CWD: '/jefe', NPM_TOKEN: 'kept', NODE_ENV: 'test' };
  expect(removeNpmVariables(env)).toEqual({ PATH: '/usr/bin', NPM_TOKEN: 'kept', NODE_ENV: 'test' });
});

it('installs again only when a required package is missing or has another version', () => {
  const directory = makeTempDirectory();
  const lock = (version: string, more = {}) => JSON.stringify({ packages: { 'node_modules/a': { version }, ...more } });
  writeFiles(directory, {
    'package-lock.json': lock('2.0.0', { '': {}, 'node_modules/b': { version: '1.0.0', optional: true } }),
  });
  expect(isInstalled(directory)).toBe(false);
  writeFiles(directory, { 'node_modules/.package-lock.json': lock('1.0.0') });
  expect(isInstalled(directory)).toBe(false);
  writeFiles(directory, { 'node_modules/.package-lock.json': lock('2.0.0') });
  expect(isInstalled(directory)).toBe(true);
});

it.each(['.', 'test/agents'])('the lockfile in %s works with any registry', (directory) => {
  expect(readFileSync(join(packageRoot, directory, 'package-lock.json'), 'utf8').match(/"resolved": .*/g)).toBeNull();
});

describe.runIf(process.platform === 'linux')('installing the sandbox at `npm start`', () => {
  /** Replaces PATH with a directory of stub programs, each of which logs its arguments and then runs its script. */
  function stubPrograms(scripts: Record<string, string>, userId = 0) {
    const directory = makeTempDirectory();
    const log = join(directory, 'log');
    writeFiles(directory, { log: '' });
    symlinkSync('/usr/bin/env', join(directory, 'env'));
    for (const [name, script] of Object.entries(scripts)) {
      writeFiles(directory, { [name]: `#!/bin/sh\necho ${name} "$@" >> ${log}\n${script}\n` });
      chmodSync(join(directory, name), 0o755);
    }
    vi.stubEnv('PATH', directory);
    vi.spyOn(process, 'getuid').mockReturnValue(userId);
    vi.spyOn(console, 'error').mockReturnValue();
    onTestFinished(() => void vi.unstubAllEnvs().restoreAllMocks());
    return {
      install: (timeoutMs?: number) => installSandboxOnce(join(directory, 'cache', 'marker'), timeoutMs),
      readCalls: () => readFileSync(log, 'utf8').split('\n').filter(Boolean),
    };
  }

  it('installs only the missing package', async () => {
    const { install, readCalls } = stubPrograms({ dnf: '', socat: '' });
    await install();
    expect(readCalls()).toEqual(['dnf install -y bubblewrap']);
  });

  it('does nothing where both programs exist', async () => {
    const { install, readCalls } = stubPrograms({ 'apt-get': '', socat: '', bwrap: '' });
    await install();
    expect(readCalls()).toEqual([]);
  });

  it('continues when sudo refuses, and does not ask again', async () => {
    const { install, readCalls } = stubPrograms({ 'apt-get': '', sudo: 'exit 1' }, 1000);
    await install();
    await install();
    expect(readCalls()).toEqual(['sudo -n true']);
  });

  it('continues when the package manager hangs', async () => {
    const { install, readCalls } = stubPrograms({ 'apt-get': 'exec /bin/sleep 600' });
    await install(1_000);
    expect(readCalls()).toEqual(['apt-get -qq update']);
  });
});
