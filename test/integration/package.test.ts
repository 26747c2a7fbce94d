import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import * as z from 'zod';
import { packageRoot, resourcesDirectory } from '#electron/platform/fs/locations.ts';
import { listFiles, makeSamplePlan, makeSampleRepository, usesOtherBuild } from '#test/support/packaging/sample.ts';
import { runGit, makeTempDirectory, writeFiles } from '#test/support/repository.ts';
import { removeNpmVariables } from '../../scripts/bootstrap/outside-npm.js';

describe.skipIf(usesOtherBuild)("the npm package, installed elsewhere and run by the machine's own Node", () => {
  const project = makeTempDirectory('project');
  const installed = join(project, 'node_modules/jefe');
  const jefe = join(project, 'node_modules/.bin/jefe');
  const env = { ...removeNpmVariables(process.env), JEFE_NO_DESKTOP: '1' };
  const run = execa({ cwd: project, env, extendEnv: false });

  beforeAll(async () => {
    writeFiles(project, { 'package.json': '{"type": "module"}' });
    // The build is there already, and other tests are using it.
    const { stdout } = await run('npm', ['pack', '--ignore-scripts', '--json', packageRoot]);
    const flags = ['--prefer-offline', '--omit=optional', '--no-audit', '--no-fund'];
    await run('npm', ['install', ...flags, `./${JSON.parse(stdout)[0].filename}`]);
  }, 180_000);

  it('contains every resource, and no tests, sources or agent programs', () => {
    expect(listFiles(join(installed, 'resources'))).toEqual(listFiles(resourcesDirectory));
    const others = listFiles(installed).filter((file) => !/^(dist|resources|docs)\/|^[A-Z]+(\.md)?$/.test(file));
    expect(others).toEqual(['package.json']);
    const { packages } = JSON.parse(readFileSync(join(project, 'node_modules/.package-lock.json'), 'utf8'));
    expect(Object.keys(packages)).toEqual(['node_modules/jefe', 'node_modules/sql.js', 'node_modules/zod']);
  });

  it('gives the licences of what it bundles', () => {
    const notices = readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.md'), 'utf8');
    for (const name of [
      'commander',
      '@secretlint/secretlint-rule-preset-recommend',
      'react',
      'diff2html',
      '@fontsource-variable/inter',
    ]) {
      expect(notices).toMatch(new RegExp(`^## ${name} \\S+\\n\\nLicence: .+\\n\\n~~~~\\n.`, 'm'));
    }
  });

  it('merges a plan with `jefe run`', async () => {
    const repo = makeSampleRepository();
    writeFiles(project, { 'plan.json': JSON.stringify(makeSamplePlan('hello')) });
    const { stdout } = await run(jefe, ['run', 'plan.json', '--approve', '--json', '--repo', repo]);
    expect(JSON.parse(stdout).tasks).toMatchObject([{ id: 'hello', status: 'merged' }]);
    expect(runGit(repo, 'ls-tree', '--name-only', 'main')).toContain('hello.txt');
  });

  it('serves the dashboard with `jefe demo`', async () => {
    const demo = run(jefe, ['demo'], { reject: false });
    onTestFinished(async () => void (demo.kill(), await demo));
    let printed = '';
    demo.stdout.on('data', (text) => (printed += text));
    await expect.poll(() => printed, { timeout: 40_000 }).toMatch(/http:\S+\n/);
    const address = /http:\S+/.exec(printed)![0];
    const script = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(address)).text())![1]!;
    expect((await fetch(new URL(script, address))).headers.get('content-type')).toMatch(/javascript/);
  });

  it("exports the contracts' types and validators", async () => {
    writeFiles(project, {
      'use.ts': `
        import { validatePlan, type OrchestrationPlan, type SubAgentResult } from 'jefe';
        const plan: OrchestrationPlan = ${JSON.stringify(makeSamplePlan('hello'))};
        // @ts-expect-error There is no such status.
        export const status: SubAgentResult['status'] = 'finished';
        console.log(validatePlan({ ...plan, goal: '' }).violations[0]?.path);`,
    });
    await run(join(packageRoot, 'node_modules/.bin/tsc'), ['--strict', '--module', 'nodenext', 'use.ts']);
    expect((await run('node', ['use.js'])).stdout).toBe('goal');
  });

  const result = {
    schemaVersion: '1.0.0',
    planId: 'p',
    taskId: 't',
    role: 'developer',
    status: 'skipped',
    artifacts: [],
  };

  it.each([
    ['plan', makeSamplePlan('hello'), { tasks: [] }],
    ['result', result, { status: 'finished' }],
    ['settings', { test: 'npm test', heartbeat: '30m' }, { parallel: 0 }],
  ])('ships a JSON Schema for a %s file', async (name, valid, invalidFields) => {
    const { stdout } = await run('node', ['-p', `JSON.stringify(require('jefe/schemas/${name}.json'))`]);
    const schema = z.fromJSONSchema(JSON.parse(stdout));
    expect(schema.safeParse({ $schema: `${name}.json`, ...valid }).error).toBeUndefined();
    expect(schema.safeParse({ ...valid, ...invalidFields }).success).toBe(false);
  });
});
