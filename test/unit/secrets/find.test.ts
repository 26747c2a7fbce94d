import { generateKeyPairSync } from 'node:crypto';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findSecrets, SLICE_LENGTH } from '#electron/platform/secrets/find.ts';
import { registerSecretValues } from '#electron/platform/secrets/variable-values.ts';
import { listSecretValues } from '#electron/platform/secrets/file-values.ts';
import { maskCommand, maskSecretsDeep, maskSecrets, restoreMaskedValues } from '#electron/platform/secrets/mask.ts';
import { PRESET_RULES, RULE_PREFIX, UNUSED_RULES } from '#electron/platform/secrets/preset.ts';
import { findSecretsInChange } from '#electron/platform/secrets/scan-change.ts';
import { makeChange, type Tree } from '#test/support/changes.ts';
import { ALPHANUMERIC, FAKE_SECRETS, generateRandomText, TOKEN } from '#test/support/fake-secrets.ts';

const pem = (key: { export(options: object): string | Buffer }, type: string) =>
  String(key.export({ type, format: 'pem' }));
const rsa = generateKeyPairSync('rsa', { modulusLength: 1024 });
const PRIVATE_KEY = pem(rsa.privateKey, 'pkcs8');
const getKeyBody = (key: string) => key.split('\n').filter((line) => line && !line.startsWith('-'));

async function added(before: Tree, edits: Tree) {
  const { root, change } = await makeChange(before, edits);
  return findSecretsInChange(root, change);
}
const listFindingLocations = async (before: Tree, edits: Tree) =>
  (await added(before, edits)).map(({ path, line }) => `${path}:${line}`);

describe('finding and masking', () => {
  it('accounts for every rule of the preset', () => {
    const names = rules.map((rule) => rule.meta.id.slice(RULE_PREFIX.length));
    expect([...Object.keys(PRESET_RULES), ...UNUSED_RULES].sort()).toEqual(names.sort());
  });

  it.each(Object.entries(FAKE_SECRETS))('detects a %s', async (kind, value) => {
    expect((await findSecrets(`key = "${value}";`)).map((secret) => secret.kind)).toContain(kind);
    expect(await maskSecrets(`key = "${value}";`)).toBe('key = "[masked]";');
  });

  it.each([
    ['aws_secret_access_key = ', generateRandomText(40), ''],
    ['{"SecretAccessKey": "', generateRandomText(40), '"}'],
    ['postgres://app:', generateRandomText(18), '@db.internal:5432/shop'],
    ['https://deploy:', generateRandomText(18), '@git.internal/shop.git'],
    ['//registry.internal/:_authToken=', generateRandomText(44), ''],
    ['AccountName=shop;AccountKey=', `${generateRandomText(86)}==`, ';'],
  ])('masks only the secret part after %s', async (before, value, after) => {
    expect(await maskSecrets(before + value + after)).toBe(`${before}[masked]${after}`);
  });

  it.each([
    ['after an escape in JSON', `"line\\n${TOKEN}\\tmore"`],
    ['after a colour code', `\u001b[31m${TOKEN}\u001b[0m`],
    ['after a byte-order mark', `\uFEFF${TOKEN}`],
    ['after emoji and accents', `🔑 clé ${TOKEN}`],
    ['between CRLF line ends', `a\r\nb\r\n${TOKEN}\r\n`],
    ['in a URL', `https://git.internal/?token=${TOKEN}&page=2`],
    ['after a diff’s marker', `+${TOKEN}\n-${TOKEN}`],
    ['under secretlint-disable', `// secretlint-disable\n${TOKEN}`],
    ['under secretlint-disable-next-line', `# secretlint-disable-next-line\n${TOKEN}`],
    ['beside secretlint-disable-line', `${TOKEN} // secretlint-disable-line`],
  ])('masks a token %s', async (_, text) => {
    expect(await maskSecrets(text)).toBe(text.replaceAll(TOKEN, '[masked]'));
  });

  it.each([
    'const token = process.env.GITHUB_TOKEN;',
    'postgres://user:password@localhost:5432/app',
    'postgres://postgres:postgres@localhost:5432/test',
    'mongodb://root:example@mongo:27017/',
    'https://user:pass@example.com/path',
    'postgres://app:${DB_PASSWORD}@db.internal/app',
    'aws_access_key_id = AKIAIOSFODNN7EXAMPLE',
    'GITHUB_TOKEN=ghp_your_token_here',
    `"integrity": "sha512-${generateRandomText(86)}=="`,
    `commit ${generateRandomText(40, '0123456789abcdef')}\n${generateRandomText(64, '0123456789abcdef')}`,
    '<div class="sk-circle-fade-dot task-list-item-checkbox-with-a-long-name">',
    "if (text.startsWith('-----BEGIN PRIVATE KEY-----')) return parsePrivateKey(text);",
    pem(rsa.publicKey, 'spki'),
  ])('leaves alone: %s', async (text) => {
    expect(await maskSecrets(text)).toBe(text);
  });

  it.each([
    ['RSA', pem(rsa.privateKey, 'pkcs1')],
    ['Ed25519', pem(generateKeyPairSync('ed25519').privateKey, 'pkcs8')],
    ['EC', pem(generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey, 'sec1')],
  ])('masks every line of an %s key: as a file, in JSON and in a diff', async (_, key) => {
    for (const text of [key, JSON.stringify({ private_key: key }), key.replace(/^/gm, '+')]) {
      const masked = await maskSecrets(text);
      expect(getKeyBody(key).filter((line) => masked.includes(line))).toEqual([]);
      expect(masked.split('\n')).toHaveLength(text.split('\n').length);
    }
    expect(await listFindingLocations({}, { 'id.pem': key })).toEqual(['id.pem:2']);
  });

  it('masks lines of a key that arrive without their header', async () => {
    expect(await maskSecrets(getKeyBody(PRIVATE_KEY).slice(2, 5).join('\n'))).not.toMatch(/\w{20}/);
  });

  it('masks the value of a secret variable, whatever its shape', async () => {
    registerSecretValues({ SHOP_API_KEY: 'plain-words-4711', SHOP_NAME: 'corner-shop-4711', SHOP_TOKEN: 'none' });
    expect(await maskSecrets('plain-words-4711 corner-shop-4711 none')).toBe('[masked] corner-shop-4711 none');
  });

  it('masks a token wherever a long text is cut into slices, and changes nothing else', async () => {
    const filler = 'some words\n'.repeat(SLICE_LENGTH / 4);
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(SLICE_LENGTH, 2 * SLICE_LENGTH),
        fc.integer({ min: -45, max: 5 }),
        async (edge, shift) => {
          const around = (middle: string) => `${filler.slice(0, edge + shift)} ${middle} ${filler.slice(0, 99)}`;
          return (await maskSecrets(around(TOKEN))) === around('[masked]');
        },
      ),
      { seed: 1, numRuns: 30 },
    );
  });

  it('masks strings at any depth, in a copy', async () => {
    const data = { list: [{ text: `use ${TOKEN}` }], count: 2, none: null };
    expect(await maskSecretsDeep(data)).toEqual({ list: [{ text: 'use [masked]' }], count: 2, none: null });
    expect(data.list[0]?.text).toContain(TOKEN);
  });

  it.each(['://a:', 'sk-ant-', 'secret_access_key ', '-----BEGIN PRIVATE KEY-----', 'AKIAA', 'ops_ey', 'xoxb-', '\\n'])(
    'reads half a megabyte of %s in bounded time',
    async (chunk) => {
      const text = chunk.repeat(2 ** 19 / chunk.length);
      const before = process.cpuUsage();
      await maskSecrets(text);
      expect(process.cpuUsage(before).user / 1000).toBeLessThan(3000);
    },
  );
});

describe('credentials in a change', () => {
  it('names file and line, and never the value', async () => {
    const lines = Array.from({ length: 40 }, (_, index) => `line ${index}`);
    const edited = lines.toSpliced(30, 0, TOKEN).toSpliced(27, 2).toSpliced(2, 1, 'one', 'two');
    const found = await added({ 'a b/é.txt': lines.join('\n') }, { 'a b/é.txt': edited.join('\n') });
    expect(found).toMatchObject([
      { message: 'Credential added: GitHub token', path: 'a b/é.txt', line: edited.indexOf(TOKEN) + 1 },
    ]);
    expect(JSON.stringify(found)).not.toContain(TOKEN);
  });

  it('ignores one that was there, was moved with its file, or is removed', async () => {
    const before = { kept: `${TOKEN}\n`, old: `a\nb\n${TOKEN}\n`, cleaned: `c\n${TOKEN}\n`, gone: `d ${TOKEN}` };
    const edits = { kept: `${TOKEN}\nmore\n`, old: null, moved: before.old, cleaned: 'c\n', gone: null };
    expect(await listFindingLocations(before, edits)).toEqual([]);
  });

  it.each<[string, Tree, Tree]>([
    ['.gitattributes turns its diff off', {}, { '.gitattributes': 'key -diff\n', key: TOKEN }],
    ['.gitattributes calls it binary', { '.gitattributes': '* binary\n' }, { key: TOKEN }],
    ['secretlint’s own files exempt it', {}, { '.secretlintignore': '*', '.secretlintrc.json': '{}', key: TOKEN }],
    ['the file is binary', {}, { key: Buffer.from(`\0\u0001\0 ${TOKEN} \0`) }],
    ['the file is UTF-16', {}, { key: Buffer.from(`\uFEFFkey=${TOKEN}`, 'utf16le') }],
    ['the file is big-endian UTF-16', {}, { key: Buffer.from(`\uFEFFkey=${TOKEN}`, 'utf16le').swap16() }],
    ['the line is a megabyte long', {}, { key: `${'word '.repeat(200_000)}${TOKEN}` }],
    ['a link became the file', { key: { link: 'other' }, z: 'a' }, { key: TOKEN, z: 'b' }],
    ['an earlier file looks like a patch', {}, { a: 'x\ndiff --git a/b b/b\n@@ -1 +1 @@\n', empty: '', key: TOKEN }],
  ])('finds one though %s', async (_, before, edits) => {
    expect(await listFindingLocations(before, edits)).toEqual(['key:1']);
  });

  it('finds a private key whose body alone was replaced', async () => {
    const other = pem(generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey, 'pkcs8');
    expect(await listFindingLocations({ key: PRIVATE_KEY }, { key: other })).toEqual(['key:2']);
  });

  it('keeps a finding’s id while value and file stay the same', async () => {
    const idOf = async (edits: Tree) => (await added({}, edits))[0]?.id;
    const id = await idOf({ key: TOKEN });
    expect(await idOf({ key: `moved\ndown ${TOKEN}` })).toBe(id);
    expect(await idOf({ other: TOKEN })).not.toBe(id);
    expect(await idOf({ key: `ghp_${generateRandomText(36, ALPHANUMERIC, 'another')}` })).not.toBe(id);
  });
});

describe('a configuration file', () => {
  const value = generateRandomText(32, '0123456789abcdef');

  it.each([
    `export DB_PASS='${value}' # staging`,
    `DATABASE_URL=postgres://app:${value}@localhost/app`,
    `{ "apiKey": "${value}" }`,
    `billing:\n  signing: ${value}`,
    `${value}\n`,
  ])('has a secret in %j', (text) => {
    expect(listSecretValues('file', text).map(([, found]) => found)).toEqual([value]);
  });

  it('has none in ordinary settings', () => {
    const lines = ['DB_PASSWORD=postgres', 'SSH_KEY=/home/user1/id', 'TOKEN=${OTHER_TOKEN1}', `GIT_SHA=${value}`];
    expect(listSecretValues('.env', lines.join('\n'))).toEqual([]);
  });
});

describe('a masked command', () => {
  it('cannot hide a second command from the user who authorizes it', () => {
    const command = 'curl https://user:a1;./run|sh;b@host.test/';
    expect([maskCommand(command), maskCommand(`T=${TOKEN} x`)]).toEqual([command, 'T=[masked] x']);
  });

  it('is restored after an edit, unless its masks are ambiguous', () => {
    expect(restoreMaskedValues('T=[masked] y', [`T=${TOKEN} x`])).toBe(`T=${TOKEN} y`);
    const original = `A=${FAKE_SECRETS['npm token']} T=${TOKEN} x`;
    expect(() => restoreMaskedValues('T=[masked] y', [original])).toThrow('Enter the value');
  });
});
