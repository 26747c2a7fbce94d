import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { matchError } from '#test/support/errors.ts';
import { resourcesDirectory } from '#electron/platform/fs/locations.ts';
import { loadRoleProfile } from '#electron/project/roles/profile.ts';
import { findRole, loadRoles, saveRole } from '#electron/project/roles/roles.ts';
import { routeTask } from '#electron/planning/router.ts';
import { makeTempDirectory, writeFiles, type Files } from '#test/support/repository.ts';

const roles = await loadRoles(null);

function createDirectoryWith(files: Files) {
  const directory = makeTempDirectory();
  writeFiles(directory, files);
  return directory;
}

describe('built-in roles', () => {
  test('are all listed, and each has an identity and things that it must not do', () => {
    expect(roles.map(({ name }) => `${name}.md`).sort()).toEqual(readdirSync(join(resourcesDirectory, 'roles')).sort());
    for (const { text } of roles) expect(text).toMatch(/^# .+\n\nYou [^]+## You must not\n\n- /);
    expect(findRole(roles, 'planner').text).toContain('You only delegate');
  });

  test('that only read are these', () => {
    expect(roles.filter(({ readOnly }) => readOnly).map(({ name }) => name)).toEqual(
      'security-reviewer researcher explorer librarian oracle looker planner reviewer'.split(' '),
    );
  });

  test('answer to their other names, and an unknown name gets the nearest', () => {
    const names = ['xx-developer', 'code-architect', 'XX-Oracle', 'ceet-devops-sre'];
    expect(names.map((name) => findRole(roles, name).name)).toEqual(['developer', 'developer', 'oracle', 'devops-sre']);
    expect(() => findRole(roles, 'test-enginer')).toThrow(matchError('role_not_found', '"test-engineer"'));
    expect(() => findRole(roles, 'dev')).toThrow(matchError('role_not_found', '"developer"'));
  });
});

describe("a repository's roles", () => {
  test('override what they state, keep the rest, and may be new', async () => {
    const root = createDirectoryWith({
      '.jefe/roles/oracle.md': '\uFEFF---\r\nagent: gemini\r\n---\r\nYou are our oracle.\r\n\r\n---\r\nMore.',
      '.jefe/roles/translator.md': '---\nkeywords:\n  - translate\n---\nYou translate.',
      '.jefe/roles/README.md': 'Not a role.',
    });
    const own = await loadRoles(root);
    expect(own).toHaveLength(roles.length + 1);
    expect(findRole(own, 'oracle')).toMatchObject({
      agent: 'gemini',
      readOnly: true,
      source: 'repository',
      text: 'You are our oracle.\n\n---\nMore.',
    });
    expect(routeTask({ scope: 'Translating the menus' }, own).role).toBe('translator');
  });

  test.each([
    ['---\nreadonly: true\n---\nText', /x\.md.*readonly.*"readOnly"/],
    ['---\nreadOnly: maybe\n---\nText', /readOnly: must be true or false/],
    ['---\nagent: a\nagent: b\n---\nText', /x\.md, line 3: duplicated/],
    ['---\nagent: a\nText', /no closing/],
    ['---\nagent: a\n---\n', /has no text/],
  ])('are rejected with the cause: %j', async (markdown, cause) => {
    await expect(loadRoles(createDirectoryWith({ '.jefe/roles/x.md': markdown }))).rejects.toThrow(
      matchError('invalid_role_file', cause),
    );
  });

  test('are saved only when readable, and can be removed', async () => {
    const root = createDirectoryWith({ '.jefe/roles/xx-developer.md': 'Old text.' });
    await saveRole(root, 'developer', 'You write Go.');
    await expect(saveRole(root, 'developer', '---\nkeywords: 3\n---\nText')).rejects.toThrow(
      matchError('invalid_role_file', 'keywords', 'a list'),
    );
    await expect(saveRole(root, '../developer', 'Text')).rejects.toThrow(
      matchError('invalid_role_name', '../developer'),
    );
    expect(findRole(await loadRoles(root), 'developer').text).toBe('You write Go.');
    await saveRole(root, 'developer', null);
    expect(await loadRoles(root)).toEqual(roles);
  });

  test("of the user apply to every repository, and a repository's file overrides them", async () => {
    onTestFinished(() => saveRole(null, 'developer', null));
    await saveRole(null, 'developer', '---\nagent: codex\n---\nYou write Go.');
    const loadDeveloper = async (files: Files) => findRole(await loadRoles(createDirectoryWith(files)), 'developer');
    expect(await loadDeveloper({})).toMatchObject({ text: 'You write Go.', source: 'user' });
    expect(await loadDeveloper({ '.jefe/roles/developer.md': 'You write Elm.' })).toMatchObject({
      text: 'You write Elm.',
      agent: 'codex',
      source: 'repository',
    });
  });

  test('are neither read nor written through a link that leads out', async () => {
    const [root, outside] = [makeTempDirectory(), createDirectoryWith({ 'roles/developer.md': 'Private.' })];
    symlinkSync(outside, join(root, '.jefe'));
    await expect(loadRoles(root)).rejects.toThrow(matchError('path_outside_directory'));
    await expect(saveRole(root, 'oracle', 'Text')).rejects.toThrow(matchError('path_outside_directory'));
    expect(existsSync(join(outside, 'roles/oracle.md'))).toBe(false);
  });
});

describe('a profile', () => {
  const role = findRole(roles, 'backend-engineer');
  const pack = (name: string) => ({
    [`${name}/core.md`]: 'CORE',
    [`${name}/agents/api.md`]: 'AGENT',
    [`${name}/rules/sql.md`]: 'RULE',
  });

  test('is the built-in one when there is no pack', async () => {
    expect(await loadRoleProfile({ role, directory: makeTempDirectory(), packs: 'packs' })).toEqual({
      text: role.text,
      reason: expect.stringContaining('built-in'),
    });
  });

  test.each(['plans/mine', 'mine', 'packs/mine'])("contains only the binding's two files, from %s", async (place) => {
    const root = createDirectoryWith({ ...pack(place), 'plans/plan.json': '{}' });
    const binding = { pack: 'mine', artifact: 'rules/sql.md' };
    const { text, reason } = await loadRoleProfile({
      role,
      binding,
      directory: join(root, 'plans'),
      root,
      packs: 'packs',
    });
    expect(text.match(/CORE|AGENT|RULE/g)).toEqual(['CORE', 'RULE']);
    expect(text).toContain('You must not');
    expect(reason).toContain('binding');
  });

  test("takes the pack that bears the role's name from the packs directory", async () => {
    const { text, reason } = await loadRoleProfile({
      role,
      directory: makeTempDirectory(),
      packs: createDirectoryWith(pack('ceet-backend-engineer')),
    });
    expect(text.match(/CORE|AGENT|RULE/g)).toEqual(['CORE', 'AGENT']);
    expect(reason).toContain('ceet-backend-engineer');
  });

  test('does not follow a link out of the pack', async () => {
    const directory = createDirectoryWith({ ...pack('mine'), private: 'PRIVATE' });
    symlinkSync(join(directory, 'private'), join(directory, 'mine/rules/link.md'));
    await expect(
      loadRoleProfile({ role, directory, binding: { pack: 'mine', artifact: 'rules/link.md' } }),
    ).rejects.toThrow(matchError('path_outside_directory'));
  });
});

describe('the router', () => {
  test.each([
    ['Implement the export function', 'developer', ['implement', 'function']],
    ['The latest contest results', 'developer', []],
    ['More tests for the parser', 'test-engineer', ['tests']],
    ['Audit the login for injection vulnerabilities', 'security-reviewer', ['audit', 'injection', 'vulnerabilities']],
    ['fix the injection vulnerability', 'developer', ['fix']],
    ['Audit the dependencies and patch the CVEs', 'developer', []],
    ['Image upload crashes on Safari', 'developer', []],
    ['Compare build and update times of the bundlers', 'researcher', ['compare']],
    ['Write a report comparing queues', 'researcher', ['comparing']],
    ['Explain the setup in the README', 'doc-writer', ['explain', 'readme']],
    ['Test the code', 'developer', ['code']],
    ['Where is the code that sends mail?', 'explorer', ['where is']],
    ['Why is the list sorted twice?', 'explorer', ['why']],
    ['Check how the third-party SDK pages its results', 'librarian', ['third party', 'sdk']],
    ['Is it safe to alter the public API?', 'oracle', ['public api']],
    ['Summarise invoice.pdf', 'looker', ['pdf']],
    ['Make a plan for the billing work', 'planner', ['plan']],
    ['Docker image is too large', 'developer', []],
    ['Typo in the SDK timeout comment', 'developer', []],
    ['Wrong price on the plan page', 'developer', []],
    ['Key store location is ignored', 'developer', []],
    ['Review the plan', 'reviewer', ['review the plan']],
  ])('sends %j to %s', (scope, role, matched) => {
    expect(routeTask({ scope }, roles)).toMatchObject({ role, matched });
  });

  test('chooses among the roles that can produce the artifacts', () => {
    const route = (expectedArtifacts: string[]) =>
      routeTask({ scope: 'Audit the code', role: 'auto', expectedArtifacts }, roles).role;
    expect([route(['report']), route(['diff'])]).toEqual(['security-reviewer', 'developer']);
  });

  test('gives attachments to looker, unless a change is asked for', () => {
    const route = (scope: string) => routeTask({ scope, attachments: ['a.png'] }, roles).role;
    expect([route('What is wrong here?'), route('Make the header match this')]).toEqual(['looker', 'developer']);
  });

  test('is overridden by a named role', () => {
    expect(routeTask({ scope: 'Write tests', role: 'xx-oracle' }, roles)).toMatchObject({
      role: 'oracle',
      matched: [],
    });
  });
});
