import { describe, expect, it } from 'vitest';
import { DEFAULT_SETTINGS } from '#shared/contracts/settings.ts';
import type { StaticGateInput, StaticGate } from '#electron/gates/static/gate-input.ts';
import { evaluateChangesGate } from '#electron/gates/static/changes.ts';
import { evaluateContractGate } from '#electron/gates/static/contract.ts';
import { evaluateScopeGate } from '#electron/gates/static/scope.ts';
import { evaluateSecretsGate } from '#electron/gates/static/secrets.ts';
import { makeChange, type Tree } from '#test/support/changes.ts';
import { FAKE_SECRETS, TOKEN } from '#test/support/fake-secrets.ts';
import { makeTempDirectory, writeFiles } from '#test/support/repository.ts';

const BASE: Tree = {
  'src/a.js': 'export const a = 1;\n',
  'docs/a.md': '# A manual\n',
  'package.json': '{}',
  'package-lock.json': '{}',
  'out-link': { link: '../elsewhere' },
  'in-link': { link: 'docs/a.md' },
};
const recordDir = makeTempDirectory();
writeFiles(recordDir, { 'report.md': 'Found it.' });

async function evaluateGates(
  gate: StaticGate,
  edits: Tree,
  { requirements = {}, reported = {}, otherChanges = [], base = BASE }: any = {},
) {
  const { root, change, files } = await makeChange(base, edits);
  return gate({
    repository: { root },
    candidate: change,
    requirements: {
      files: null,
      readOnly: false,
      waivedFindingIds: [],
      conflictedPaths: [],
      withdrawnChanges: [],
      ...requirements,
    },
    reported: { workspace: '/pool/one', resultViolations: [], recordDirectory: recordDir, ...reported },
    files,
    commands: DEFAULT_SETTINGS,
    otherChanges,
  } as unknown as StaticGateInput);
}

describe('contract', () => {
  const claiming = (path: string, kind = 'file', edits: Tree = { 'src/b.js': 'b', 'src/a.js': null }) =>
    evaluateGates(evaluateContractGate, edits, {
      reported: { result: { status: 'completed', artifacts: [{ path, kind }] } },
    });

  it.each([
    ['src/b.js', 'file'],
    ['./src/b.js', 'file'],
    ['/pool/one/src/b.js', 'file'],
    ['docs/', 'file'],
    ['in-link', 'file'],
    ['src/a.js', 'diff'],
    ['.', 'diff'],
    ['report.md', 'report'],
  ])('accepts %s as a %s', async (path, kind) => {
    expect(await claiming(path, kind)).toMatchObject({ status: 'passed' });
  });

  it.each([
    ['src/missing.js', 'file', 'does not exist'],
    ['report.md', 'file', 'does not exist'],
    ['odd\nname', 'file', 'does not exist'],
    ['../outside', 'report', 'leads outside'],
    ['src/../../outside', 'file', 'leads outside'],
    ['/pool/two/src/b.js', 'file', 'leads outside'],
    ['out-link', 'file', 'leads outside'],
    ['out-link/inner', 'file', 'leads outside'],
  ])('rejects %j as a %s', async (path, kind, reason) => {
    const { status, summary } = await claiming(path, kind);
    expect([status, summary]).toEqual(['failed', expect.stringContaining(`artifacts[0].path: ${path} ${reason}`)]);
  });

  it('rejects a new link that points outside the repository', async () => {
    expect(await claiming('new', 'file', { new: { link: '../../x' } })).toMatchObject({ status: 'failed' });
  });

  it.each([
    [{ result: null, resultViolations: ['taskId: is wrong'] }, 'taskId: is wrong'],
    [{ result: null }, 'The agent gave no result'],
    [{ result: { status: 'failed', error: 'No disk' } }, 'status: the agent reported "failed": No disk'],
  ])('fails on %j', async (reported, summary) => {
    expect(await evaluateGates(evaluateContractGate, {}, { reported })).toMatchObject({ status: 'failed', summary });
  });
});

describe('changes', () => {
  it.each([
    [false, {}, 'failed'],
    [false, { 'src/a.js': null }, 'passed'],
    [true, {}, 'passed'],
    [true, { 'notes.md': 'x' }, 'failed'],
  ])('with readOnly %s and the edits %j is %s', async (readOnly, edits, status) => {
    expect(await evaluateGates(evaluateChangesGate, edits, { requirements: { readOnly } })).toMatchObject({ status });
  });

  it('fails on conflict markers that are left, but not on those that a manual had', async () => {
    const markers = `${'<'.repeat(7)} ours\na\n${'='.repeat(7)}\nb\n${'>'.repeat(7)} theirs\n`;
    const requirements = { conflictedPaths: ['docs/a.md'] };
    expect(
      await evaluateGates(evaluateChangesGate, { 'docs/a.md': `# A\n${markers}` }, { requirements }),
    ).toMatchObject({
      status: 'failed',
      findings: [{ path: 'docs/a.md', line: 2 }],
    });
    const base = { 'docs/a.md': markers };
    expect(
      (await evaluateGates(evaluateChangesGate, { 'docs/a.md': `# A\n${markers}` }, { requirements, base })).status,
    ).toBe('passed');
  });
});

describe('scope', () => {
  it.each<[string, string[], Tree, string[]]>([
    ['an edit inside a glob', ['src/**'], { 'src/deep/.hidden': 'x' }, []],
    ['an edit inside a directory', ['src'], { 'src/a.js': 'x' }, []],
    ['a name with brackets', ['app/[id]/page.js'], { 'app/[id]/page.js': 'x' }, []],
    ['an edit outside', ['src/**'], { 'src/a.js': 'x', 'docs/a.md': 'x' }, ['docs/a.md']],
    ['a directory with a longer name', ['src'], { 'src2/a.js': 'x' }, ['src2/a.js']],
    ['an excluded file', ['src/**', '!src/a.js'], { 'src/a.js': 'x' }, ['src/a.js']],
    ['a deletion outside', ['src/**'], { 'docs/a.md': null }, ['docs/a.md']],
    ['a rename from outside', ['src/**'], { 'docs/a.md': null, 'src/a.md': BASE['docs/a.md']! }, ['docs/a.md']],
    ['a rename to outside', ['docs/**'], { 'docs/a.md': null, 'src/a.md': BASE['docs/a.md']! }, ['src/a.md']],
    ['a lockfile with its manifest', ['package.json'], { 'package.json': '{ }', 'package-lock.json': '' }, []],
    ['a monorepo’s lockfile', ['web/**'], { 'web/package.json': '{}', 'pnpm-lock.yaml': 'x' }, []],
    ['a lockfile alone', ['src/**'], { 'package-lock.json': '' }, ['package-lock.json']],
    ['another language’s lockfile', ['package.json'], { 'Cargo.lock': 'x' }, ['Cargo.lock']],
  ])('evaluates %s', async (_, files, edits, outside) => {
    const { status, findings = [] } = await evaluateGates(evaluateScopeGate, edits, { requirements: { files } });
    expect([status, findings.map(({ path }) => path)]).toEqual([outside.length ? 'failed' : 'passed', outside]);
  });

  it('is not checked without files, and shows real overlaps', async () => {
    const otherChanges = [{ id: 'other', paths: ['src/a.js', 'docs/a.md'] }];
    expect(await evaluateGates(evaluateScopeGate, { 'src/a.js': 'x' }, { otherChanges })).toMatchObject({
      status: 'not_checked',
      findings: [{ path: 'src/a.js', message: 'Also changed by other' }],
    });
  });
});

describe('secrets', () => {
  it('is flagged, never passed, once each finding is waived by its id', async () => {
    const { status, findings = [] } = await evaluateGates(evaluateSecretsGate, { key: TOKEN });
    const statusWith = async (finding: unknown, key = TOKEN) =>
      (await evaluateGates(evaluateSecretsGate, { key }, { requirements: { waivedFindingIds: [finding] } })).status;
    expect(status).toBe('failed');
    expect(await statusWith(findings[0]?.id)).toBe('flagged');
    expect(await statusWith(findings[0]?.id, `${TOKEN}\n${FAKE_SECRETS['Stripe key']}`)).toBe('failed');
    expect(await statusWith(null)).toBe('failed');
  });
});
