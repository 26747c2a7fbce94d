import { resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { APP_URL, isAppUrl, isExportUrl, isWebUrl, isPermissionAllowed } from '#electron/apps/desktop/urls.ts';
import { listNotices } from '#electron/apps/desktop/notices.ts';
import { findUnmetPrecondition } from '#electron/apps/desktop/preconditions.ts';
import {
  describeWorkload,
  IDLE,
  shouldRunWithoutWindow,
  getQuitConfirmation,
  shouldShowTray,
} from '#electron/apps/desktop/workload.ts';
import { getLaunchCommand, parseLaunchArguments, formatLaunchArguments } from '#electron/apps/desktop/request.ts';
import { applyUpdate, EMPTY_PROJECTION } from '#shared/domain/projection.ts';
import { TASK_STATUSES } from '#shared/domain/task-status.ts';
import { requiresUserAction } from '#shared/domain/task.ts';

describe('URLs', () => {
  it('takes only its own scheme and host for the dashboard', () => {
    expect([APP_URL, 'jefe://app/', `${APP_URL}#/inbox`].map(isAppUrl)).toEqual([true, true, true]);
    const others = [
      'jefe://app.example/',
      'jefe://app@other/',
      'other://app/',
      'https://app/',
      'about:blank',
      '',
      undefined,
    ];
    expect(others.filter(isAppUrl)).toEqual([]);
  });

  it('hands only web links to the system', () => {
    const links = ['https://a.invalid/', 'HTTP://a.invalid', 'file:///bin/sh', 'smb://a/b', 'javascript:1', 'text'];
    expect(links.filter(isWebUrl)).toEqual(links.slice(0, 2));
  });

  it('saves only files that the dashboard made', () => {
    const files = ['blob:jefe://app/1', 'blob:https://a.invalid/1', 'https://a.invalid/a.exe', APP_URL];
    expect(files.filter(isExportUrl)).toEqual(['blob:jefe://app/1']);
  });

  it('lets the dashboard write to the clipboard, and nothing else', () => {
    expect(isPermissionAllowed('clipboard-sanitized-write', APP_URL)).toBe(true);
    expect(isPermissionAllowed('clipboard-sanitized-write', 'https://a.invalid/')).toBe(false);
    expect(['clipboard-read', 'media', 'openExternal'].some((name) => isPermissionAllowed(name, APP_URL))).toBe(false);
  });
});

describe('a launch', () => {
  it('carries any path through its arguments, among the switches that Chromium adds', () => {
    fc.assert(
      fc.property(fc.string({ minLength: 1 }), fc.boolean(), (repo, demo) => {
        const args = ['.', '--original-process-start-time=1', '-psn_0_1', ...formatLaunchArguments({ repo, demo })];
        expect(parseLaunchArguments(args, '/elsewhere')).toEqual({ repo: resolve(repo), demo });
      }),
      { seed: 1 },
    );
  });

  it('opens the repository or the demo that it names, or nothing', () => {
    const command = (...args: string[]) => getLaunchCommand(parseLaunchArguments(args, '/home'));
    expect(command('--repo', 'shop')).toEqual({ name: 'open-repository', path: resolve('/home/shop') });
    expect(command('--demo')).toEqual({ name: 'demo' });
    expect(command('--repo')).toBeUndefined();
  });

  it.each([
    ['linux', {}, false, 'there is no display'],
    ['linux', { DISPLAY: ':0' }, false, null],
    ['linux', { WAYLAND_DISPLAY: 'wayland-0' }, false, null],
    ['linux', { DISPLAY: ':0' }, true, "Electron's sandbox does not run as root"],
    ['darwin', {}, false, null],
    ['darwin', { SSH_CONNECTION: 'a' }, false, 'this is an SSH session'],
    ['win32', { JEFE_NO_DESKTOP: '1' }, false, 'JEFE_NO_DESKTOP is set'],
  ] as const)('on %s with %j, root: %s, is stopped by: %s', (platform, env, isRoot, reason) => {
    expect(findUnmetPrecondition({ platform, env, isRoot })).toBe(reason);
  });
});

describe('notices', () => {
  const shop = { repo: '/shop', name: 'shop', demo: false };
  const task = (id: string, status: string, more = {}): any => ({
    key: `p/${id}`,
    id,
    status,
    request: null,
    reason: 'the tests fail',
    spec: { scope: 'Add a cart' },
    ...more,
  });
  const update = (more: object): any => ({ first: false, plans: [], tasks: [], ...more });

  /** The notices of the last update. */
  function after(...updates: object[]) {
    const all = updates.map(update);
    return listNotices(shop, all.slice(0, -1).reduce(applyUpdate, EMPTY_PROJECTION), all.at(-1));
  }

  it("announces the planner's question once", () => {
    const asks = { drafts: [{ id: 'cart', state: 'question', note: 'Which currency?' }] };
    expect(after(asks)).toEqual([
      { title: 'shop: the planner asks', body: 'Which currency?', command: { name: 'inbox' } },
    ]);
    expect(after(asks, asks)).toEqual([]);
  });

  it('announces a task once, and again when its required action changes', () => {
    const ready = { tasks: [task('a', 'verified')] };
    expect(after(ready)).toEqual([
      {
        title: 'shop: a is ready for review',
        body: 'Add a cart',
        command: { name: 'show-task', repo: '/shop', key: 'p/a' },
      },
    ]);
    expect(after(ready, ready)).toEqual([]);
    expect(after(ready, { tasks: [task('a', 'blocked')] })).toMatchObject([{ body: 'the tests fail' }]);
    expect(after({ tasks: [task('a', 'in_progress', { request: {} })] })[0]?.title).toMatch(/waits for your answer/);
  });

  it('does not announce what was already so at the start', () => {
    expect(after({ first: true, tasks: [task('a', 'verified')] })).toEqual([]);
  });

  it('announces tasks that arrive together as one', () => {
    expect(after({ tasks: [task('a', 'verified'), task('b', 'blocked'), task('c', 'pending')] })).toEqual([
      { title: 'shop: 2 tasks need you', body: 'a, b', command: { name: 'inbox' } },
    ]);
  });

  it('announces a finished plan and a fatal error once each', () => {
    const plan = (finishedAt: number | null) => ({ plans: [{ id: 'p', goal: 'Sell', finishedAt }] });
    expect(after(plan(null), plan(1))).toMatchObject([{ title: 'shop: p has finished' }]);
    expect(after(plan(null), plan(1), plan(1))).toEqual([]);
    const full = { live: { busyPlanIds: [], fatalError: 'The disk is full.' } };
    expect(after(full)).toMatchObject([{ body: 'The disk is full.' }]);
    expect(after(full, {}, full)).toEqual([]);
  });

  it("escapes markup in an agent's text", () => {
    const [notice] = after({ tasks: [task('a', 'blocked', { reason: '<a href="x">log in</a>' })] });
    expect(notice?.body).toBe('‹a href="x"›log in‹/a›');
  });

  it('counts exactly the tasks that need the user, whatever came before', () => {
    const tasks = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.constantFrom(...TASK_STATUSES)));
    fc.assert(
      fc.property(fc.array(fc.record({ first: fc.boolean(), tasks })), (drawn) => {
        const updates = drawn.map(({ first, tasks }) => update({ first, tasks: tasks.map((pair) => task(...pair)) }));
        const inView = updates.slice(
          Math.max(
            0,
            updates.findLastIndex(({ first }) => first),
          ),
        );
        const latest = new Map<string, any>(inView.flatMap(({ tasks }) => tasks).map((each) => [each.key, each]));
        const expected = [...latest.values()].filter(requiresUserAction).map(({ key }) => key);
        const { waiting } = updates.reduce(applyUpdate, EMPTY_PROJECTION);
        expect(new Set(waiting.map(({ key }: any) => key))).toEqual(new Set(expected));
      }),
      { seed: 1 },
    );
  });
});

describe('workload', () => {
  const busy = { runningPlans: 2, waitingTasks: 1 };

  it('outlives the window while plans run, and always on macOS', () => {
    expect([shouldRunWithoutWindow(busy, 'linux'), shouldRunWithoutWindow(IDLE, 'linux')]).toEqual([true, false]);
    expect(shouldRunWithoutWindow(IDLE, 'darwin')).toBe(true);
  });

  it('shows the tray while plans run or the window is closed', () => {
    expect([shouldShowTray(busy, true, 'linux'), shouldShowTray(IDLE, true, 'linux')]).toEqual([true, false]);
    expect([shouldShowTray(IDLE, false, 'win32'), shouldShowTray(IDLE, false, 'darwin')]).toEqual([true, false]);
  });

  it('asks before quitting only while plans run', () => {
    expect(getQuitConfirmation({ runningPlans: 0, waitingTasks: 3 })).toBeNull();
    expect(getQuitConfirmation(busy)?.message).toBe('2 plans are running. Quit Jefe?');
    expect([busy, IDLE].map(describeWorkload)).toEqual(['2 plans are running, 1 task needs you', 'Nothing is running']);
  });
});
