import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { APP_URL } from '#electron/apps/desktop/urls.ts';
import { CHANNELS } from '#electron/apps/desktop/channels.ts';
import { distDirectory, resourcesDirectory } from '#electron/platform/fs/locations.ts';
import { API_PORT_MESSAGE } from '#shared/api/desktop.ts';
import { packApp, startApp } from '#test/support/packaging/packed-app.ts';
import { listFiles, makeSamplePlan, makeSampleRepository, usesOtherBuild } from '#test/support/packaging/sample.ts';

describe.skipIf(usesOtherBuild)('the packed app, with a stand-in for Electron', () => {
  let packed: ReturnType<typeof packApp>;
  beforeAll(() => void (packed = packApp()), 180_000);

  async function launch(taskId: string) {
    const app = await startApp(packed.archive);
    app.act('connect', APP_URL);
    const { repo } = await app.api.repos.open({ path: makeSampleRepository() });
    await app.api.settings.trust({ repo });
    const { plan } = await app.api.plans.launch({ repo, plan: makeSamplePlan(taskId) });
    return { ...app, repo, planId: plan.id };
  }

  it('contains the whole dashboard and every resource, and no source', () => {
    const files = listFiles(packed.archive);
    expect(listFiles(join(packed.archive, 'dist/renderer'))).toEqual(listFiles(join(distDirectory, 'renderer')));
    expect(listFiles(join(packed.resources, 'resources'))).toEqual(listFiles(resourcesDirectory));
    expect(files).toContain('dist/THIRD-PARTY-NOTICES.md');
    expect(files.filter((file) => file.endsWith('.wasm'))).toEqual(['node_modules/sql.js/dist/sql-wasm.wasm']);
    expect(files.filter((file) => !/^(dist|node_modules\/sql\.js)\//.test(file))).toEqual(['LICENSE', 'package.json']);
  });

  it('has its fuses set', () => {
    const [runAsNode, , nodeOptions, inspect, integrity, onlyAsar, , filePrivileges] = packed.fuses;
    expect([runAsNode, nodeOptions, inspect, filePrivileges]).toEqual(['0', '0', '0', '0']);
    expect([integrity, onlyAsar]).toEqual(['1', '1']);
  });

  it('has a preload that needs only Electron, forwards the port and buffers early commands', () => {
    const ipcRenderer = { on: vi.fn(), postMessage: vi.fn() };
    const window: any = { addEventListener: vi.fn() };
    const electron = {
      ipcRenderer,
      contextBridge: { exposeInMainWorld: (name: string, api: object) => (window[name] = api) },
    };
    const require = vi.fn(() => electron);
    runInNewContext(readFileSync(join(packed.archive, 'dist/preload.cjs'), 'utf8'), { window, require });
    expect(require.mock.calls).toEqual([['electron']]);

    const post = window.addEventListener.mock.calls[0][1];
    post({ source: {}, data: API_PORT_MESSAGE, ports: ['of a frame'] });
    post({ source: window, data: API_PORT_MESSAGE, ports: ['of the page'] });
    expect(ipcRenderer.postMessage.mock.calls).toEqual([[CHANNELS.apiPort, null, ['of the page']]]);

    const listener = vi.fn();
    ipcRenderer.on.mock.calls[0]![1]({ sender: ipcRenderer }, { name: 'demo' });
    window.jefeDesktop.onCommand(listener);
    expect(listener.mock.calls).toEqual([[{ name: 'demo' }]]);
  });

  it('opens a sandboxed window, serves only the dashboard, and takes over a second launch', async () => {
    const { act, api, calls, called } = await startApp(packed.archive, '--demo');
    const { webPreferences } = calls('window')[0]![0];
    expect(webPreferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
    expect(existsSync(webPreferences.preload)).toBe(true);
    expect(calls('window.loaded')).toEqual([[readFileSync(join(distDirectory, 'renderer/index.html'), 'utf8')]]);
    expect(await called('page.send')).toEqual([CHANNELS.command, { name: 'demo' }]);

    act('connect', 'https://app/');
    act('launchAgain', { repo: '/shop' });
    expect(await called('page.send', 2)).toEqual([CHANNELS.command, { name: 'open-repository', path: '/shop' }]);
    expect([calls('window').length, calls('port.start').length]).toEqual([1, 0]);

    act('connect', APP_URL);
    const { repo, draftId } = await api.repos.demo();
    expect(await api.drafts.waitUntilIdle({ repo, id: draftId })).toMatchObject({ id: draftId });
    expect((await api.roles.list({ repo })).map(({ name }) => name)).toContain('developer');
  });

  it('stops a leaked token, notifies the user, and finds it in the history', async () => {
    const { api, called, calls, repo, planId } = await launch('leak');
    const { tasks } = await api.plans.waitUntilIdle({ repo, planId });
    expect(tasks[0]?.attempts[0]?.gates).toContainEqual(expect.objectContaining({ name: 'secrets', status: 'failed' }));
    expect((await called('notification'))[0].title).toMatch(/leak is blocked$/);
    await expect.poll(() => calls('app.setBadgeCount').at(-1)).toEqual([1]);
    expect(await called('powerSaveBlocker.stop')).toEqual([0]);
    expect(await api.trace.search({ repo, text: 'secrets' })).not.toEqual([]);
  });

  it('continues without its window, asks before quitting, and then leaves no agent running', async () => {
    const { act, api, called, calls, exited, repo, planId } = await launch('slow');
    const agent = await vi.waitFor(
      async () => {
        const [task] = await api.plans.tasks({ repo, planId });
        const pid = Number(readFileSync(join(task!.attempts[0]!.workspace!, 'slow.txt'), 'utf8'));
        expect(pid).toBeGreaterThan(0);
        return pid;
      },
      { timeout: 40_000, interval: 200 },
    );
    expect(await called('awake')).toEqual(['prevent-app-suspension']);
    expect(await called('tray.setToolTip')).toEqual(['Jefe: 1 plan is running']);
    expect(
      calls('nativeImage.createFromPath')
        .flat()
        .filter((path) => !existsSync(path)),
    ).toEqual([]);

    act('closeWindow');
    act('quit');
    expect((await called('question'))[0].message).toBe('1 plan is running. Quit Jefe?');
    act('answer', 1);
    expect(await api.plans.tasks({ repo, planId })).toMatchObject([{ status: 'in_progress' }]);

    act('quit');
    await called('question', 2);
    act('answer', 0);
    expect(await exited).toEqual([0, null]);
    expect(() => process.kill(agent, 0)).toThrow('ESRCH');
  });
});
