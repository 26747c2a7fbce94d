import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterEach, describe, expect, it } from 'vitest';
import { detectAgents } from '#electron/project/detection/agents.ts';
import { serveAppFile } from '#electron/apps/desktop/app-files.ts';
import { launchDesktop } from '#electron/apps/desktop/launch.ts';
import { loadLoginEnvironment } from '#electron/apps/desktop/login-environment.ts';
import { FROM_TERMINAL, OPENED_LINE } from '#electron/apps/desktop/request.ts';
import { packageRoot } from '#electron/platform/fs/locations.ts';
import { makeTempDirectory, writeFiles } from '#test/support/repository.ts';

const isWindows = process.platform === 'win32';

describe("the app's own scheme", () => {
  const directory = makeTempDirectory();
  writeFiles(directory, { 'renderer/index.html': '<p>Jefe', 'renderer/a b.js': '', 'renderer-2/a': '', secret: '' });
  const get = (address: string) => serveAppFile(join(directory, 'renderer'), address);

  it('serves the dashboard with its types and the policy', async () => {
    const page = await get('jefe://app/');
    expect(await page.text()).toBe('<p>Jefe');
    expect(page.headers.get('content-security-policy')).toContain("script-src 'self';");
    expect((await get('jefe://app/a%20b.js?v=1')).headers.get('content-type')).toBe('text/javascript');
  });

  it.each([
    ['jefe://app/..%2Fsecret', 403],
    ['jefe://app/..%2Frenderer-2/a', 403],
    ['jefe://other/index.html', 403],
    ['jefe://app/../secret', 404],
    ['jefe://app/%E0%A4%A', 404],
    ['jefe://app/index.html%00', 404],
  ])('answers %s with %i', async (address, status) => {
    expect((await get(address)).status).toBe(status);
  });
});

describe.skipIf(isWindows)('started from the desktop', () => {
  const original = { ...process.env };
  afterEach(() => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, original);
  });

  const posix = 'echo Welcome; export PATH="$HOME/tools:$PATH" AGENT_REGION=north JEFE_HOME=/other';
  const fish = 'echo Welcome; set -x PATH $HOME/tools $PATH; set -x AGENT_REGION north';
  // As nvm sets it up: in a file that only interactive shells read to its end.
  const bash = { '.bash_profile': '. ~/.bashrc', '.bashrc': `case $- in *i*) ;; *) return ;; esac\n${posix}` };

  it.for([
    ['bash', bash],
    ['zsh', { '.zshrc': posix }],
    ['fish', { '.config/fish/config.fish': fish, '.local/share/fish/generated_completions/none': '' }],
  ] as const)('it finds an agent on the PATH of %s', async ([name, profile], { skip }) => {
    const shell = original
      .PATH!.split(delimiter)
      .map((directory) => join(directory, name))
      .find(existsSync);
    skip(!shell, `${name} is not installed`);
    const home = makeTempDirectory('home');
    writeFiles(home, { ...profile, 'tools/codex': '#!/bin/sh\n' });
    chmodSync(join(home, 'tools/codex'), 0o755);
    for (const variable of ['ZDOTDIR', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME']) delete process.env[variable];
    Object.assign(process.env, { HOME: home, PATH: join(home, 'bare') });
    expect(await detectAgents()).toEqual({});
    process.env.PATH += ':/usr/bin:/bin';

    await loadLoginEnvironment(shell);

    expect(await detectAgents()).toHaveProperty('codex');
    expect(process.env.PATH!.split(delimiter)[0]).toBe(join(home, 'tools'));
    expect(process.env).toMatchObject({ AGENT_REGION: 'north', JEFE_HOME: original.JEFE_HOME });
    expect(process.env.DISABLE_AUTO_UPDATE).toBe(original.DISABLE_AUTO_UPDATE);
  });
});

describe.skipIf(isWindows)('launching, with a script in place of Electron', () => {
  const desktop = { platform: 'linux', env: { DISPLAY: ':0' }, isRoot: false } as const;

  function createFakeElectron(script: string, { downloaded = true, install = 'process.exit(1)' } = {}) {
    const directory = makeTempDirectory('electron');
    writeFiles(directory, { 'dist/electron': `#!/bin/sh\n${script}\n`, 'install.js': install });
    chmodSync(join(directory, 'dist/electron'), 0o755);
    if (downloaded) writeFiles(directory, { 'path.txt': 'electron' });
    return directory;
  }

  it('returns once the window is open, and leaves the app running', async () => {
    const directory = createFakeElectron(
      `printf '%s\\n' $$ "$@" > "$0.seen"; echo; echo '${OPENED_LINE}'; exec sleep 30`,
    );
    expect(await launchDesktop({ repo: '/my shop' }, desktop, directory)).toEqual({ opened: true });
    const [pid, ...args] = readFileSync(join(directory, 'dist/electron.seen'), 'utf8').trim().split('\n');
    expect(process.kill(Number(pid))).toBe(true);
    expect(args).toEqual([packageRoot, FROM_TERMINAL, '--repo=/my shop']);
  });

  it('counts handing over to a running app as opened', async () => {
    expect(await launchDesktop({}, desktop, createFakeElectron('exit 0'))).toEqual({ opened: true });
  });

  it.each([
    ['The SUID sandbox helper binary was found, but is not configured correctly.', /blocks Electron's sandbox/],
    ['electron: error while loading shared libraries: libnss3.so: cannot open', /needs the library libnss3.so/],
    ['Something else', /stopped before its window opened; its log is .*desktop.log/],
  ])('explains "%s"', async (message, reason) => {
    const launch = await launchDesktop({}, desktop, createFakeElectron(`echo '${message}' >&2; kill -KILL $$`));
    expect(launch).toEqual({ opened: false, reason: expect.stringMatching(reason) });
  });

  it('downloads Electron only where a window could open, and says when that fails', async () => {
    const install = "require('fs').writeFileSync(__dirname + '/path.txt', 'electron')";
    const directory = createFakeElectron('exit 0', { downloaded: false, install });
    expect(await launchDesktop({}, { ...desktop, env: {} }, directory)).toMatchObject({
      reason: 'there is no display',
    });
    expect(existsSync(join(directory, 'path.txt'))).toBe(false);
    expect(await launchDesktop({}, desktop, directory)).toEqual({ opened: true });

    const offline = createFakeElectron('exit 0', { downloaded: false });
    expect(await launchDesktop({}, desktop, offline)).toMatchObject({
      reason: expect.stringMatching(/download failed/),
    });
    expect(await launchDesktop({}, desktop, null)).toMatchObject({ reason: expect.stringMatching(/not installed/) });
  });
});
