import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { DEFAULT_SETTINGS } from '#shared/contracts/settings.ts';
import { getInheritedVariables, hashVariables } from '#electron/execution/environment.ts';
import { buildSeatbeltProfile } from '#electron/execution/seatbelt.ts';

const { sandbox } = DEFAULT_SETTINGS;

afterEach(() => void vi.unstubAllEnvs());

test('the hash changes exactly when a variable that a command gets does', () => {
  const value = fc.stringMatching(/^[a-z=,]{4,8}$/);
  fc.assert(
    fc.property(fc.constantFrom('NODE_ENV', 'TZ', 'SHLVL', 'TMUX', 'MY_TOKEN'), value, value, (name, first, second) => {
      const hashes = [first, second].map((each) => (vi.stubEnv(name, each), hashVariables(sandbox)));
      const matters = ['NODE_ENV', 'TZ'].includes(name) && first !== second;
      expect(hashes[0] !== hashes[1]).toBe(matters);
    }),
    { seed: 1 },
  );
});

test('a credential that sandbox.env passes on is in the hash', () => {
  const hashes = ['first', 'second'].map(
    (value) => (vi.stubEnv('MY_TOKEN', value), hashVariables({ ...sandbox, env: ['MY_TOKEN'] })),
  );
  expect(hashes[0]).not.toBe(hashes[1]);
});

test("git's numbered settings stay paired when one contains a login, and a switch is no credential", () => {
  const variables = {
    GIT_CONFIG_KEY_0: 'http.extraheader',
    GIT_CONFIG_VALUE_0: 'Authorization: basic decoy',
    SKIP_AUTH: '1',
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  expect(getInheritedVariables(sandbox)).toMatchObject({ ...variables, GIT_CONFIG_VALUE_0: '', CI: 'true' });
});

test('the Seatbelt profile allows the workspace after it hides its parent, and keeps a path as text', () => {
  const source = '/work/"g1") (allow default';
  const scratch = { temporaryDirectory: '/work/tmp', homeDirectory: '', exchangeDirectory: '' };
  const policy = { workingDirectory: source, scratch, hiddenPaths: ['/work'], replacedFiles: [], hostPorts: [] };
  const rules = buildSeatbeltProfile({
    ...policy,
    mounts: [{ source, path: '/app', isWritable: true }],
    hasNetwork: false,
  }).split('\n');
  const hidingIndex = rules.indexOf('(deny file-read-data (subpath "/work"))');
  expect(hidingIndex).toBeGreaterThan(0);
  expect(rules.indexOf('(allow file-read-data (subpath "/work/\\"g1\\") (allow default"))')).toBeGreaterThan(
    hidingIndex,
  );
  expect(rules.at(-1)).toBe('(allow network-outbound (remote ip "localhost:*"))');
});
