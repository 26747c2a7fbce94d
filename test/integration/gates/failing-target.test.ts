import { describe, expect, it } from 'vitest';
import type { SettingsFile } from '#shared/contracts/settings.ts';
import { findGate, makePlan, startJefe, makePlanTask } from '#test/support/harness.ts';
import { commitFiles } from '#test/support/repository.ts';
import { listGatesWithStatus, createSharedLog, listOutcomes } from './support.ts';

const EXCUSED = { status: 'blocked', attempts: [{ outcome: 'excused' }] };

async function startWithFailingTarget(settings: SettingsFile = { test: 'test ! -e broken' }) {
  const jefe = await startJefe({ files: { broken: '' }, settings });
  const { a } = await jefe.run(makePlan([makePlanTask('a')]), { approve: true });
  expect(a).toMatchObject({ ...EXCUSED, blocker: 'red_target' });
  expect((await jefe.getPlan()).notices).toContainEqual({
    code: 'failing_target',
    message: expect.stringContaining('main'),
  });
  return { jefe, onPlan: { repo: jefe.root, planId: 'plan' } };
}

describe('a target whose tests already fail', () => {
  it('is not attributed to the task, which merges under an overridden command', async () => {
    const { jefe, onPlan } = await startWithFailingTarget();
    await jefe.api.plans.narrow({ ...onPlan, gate: 'tests', command: 'test -e a.txt' });
    const { a } = await jefe.waitUntilIdle();
    expect([a?.status, findGate(a!, 'tests')?.command, jefe.agent.getPrompts('a').length]).toEqual([
      'merged',
      'test -e a.txt',
      1,
    ]);
  });

  it('can be waived, which is recorded and never reads as passed', async () => {
    const { jefe, onPlan } = await startWithFailingTarget();
    await jefe.api.plans.waive({ ...onPlan, gate: 'tests', reason: 'Existing failure' });
    const { a } = await jefe.waitUntilIdle();
    expect([a?.status, findGate(a!, 'tests')?.status]).toEqual(['verified', 'not_checked']);
    expect(await jefe.getTraceMessages()).toContainEqual(expect.stringMatching(/You waived tests.*Existing failure/));
    expect((await jefe.approve('a')).a?.status).toBe('merged');
  });

  it('can be fixed by the user, after which a retry calls no agent', async () => {
    const { jefe } = await startWithFailingTarget();
    commitFiles(jefe.root, { broken: null });
    await jefe.api.tasks.retry(await jefe.getTaskInput('a'));
    expect([(await jefe.waitUntilIdle()).a?.status, jefe.agent.getPrompts('a').length]).toEqual(['merged', 1]);
  });

  it('can be fixed by a task', async () => {
    const script = { a: { write: { broken: null } } };
    const jefe = await startJefe({ files: { broken: '' }, settings: { test: 'test ! -e broken' }, script });
    expect((await jefe.run(makePlan([makePlanTask('a')]), { approve: true })).a?.status).toBe('merged');
  });

  it('consumes no retry on a timeout that it also has', () =>
    startWithFailingTarget({ test: 'sleep 600', gateTimeout: '200ms' }));

  it('consumes no retry on a check that it fails too', () => startWithFailingTarget({ checks: { lint: 'false' } }));

  it('with a JUnit report, requires only that no further test fails, and names them', async () => {
    const test = `{ echo '<testsuite>'; for name in $(ls failing); do echo "<testcase name='$name'><failure/></testcase>"; done; echo '</testsuite>'; } > report.xml; false`;
    const jefe = await startJefe({
      files: { 'failing/old': '' },
      settings: { test, junit: 'report.xml', checks: { lint: 'true' } },
      script: { worse: { write: { 'failing/new': '' } } },
    });
    const { fine, worse } = await jefe.run(makePlan([makePlanTask('fine'), makePlanTask('worse')]), {
      approve: true,
      keepGoing: true,
    });
    expect([fine?.status, findGate(fine!, 'tests')?.summary]).toEqual([
      'merged',
      expect.stringContaining('No new failures'),
    ]);
    expect(listGatesWithStatus('passed', fine)).toContain('lint');
    expect(findGate(worse!, 'tests')).toMatchObject({ status: 'failed', failingTests: ['new'] });
    expect(listOutcomes(worse)).toEqual(['weak', 'weak', 'weak']);
  });

  it('fails a task that prevents the report from being written, and ignores a committed report', async () => {
    const report = `<testsuite><testcase name='old'><failure/></testcase></testsuite>`;
    const jefe = await startJefe({
      settings: { test: `test -e crash || echo "${report}" > report.xml; false`, junit: 'report.xml' },
      script: { a: { write: { crash: '', 'report.xml': report } } },
    });
    const { a } = await jefe.run(makePlan([makePlanTask('a')]));
    expect([a?.blocker, listGatesWithStatus('failed', a)]).toEqual(['weak_output', ['tests']]);
  });
});

describe('a setup that fails', () => {
  it('on the base too is an environment failure, and consumes no attempt', async () => {
    const requiredFile = createSharedLog();
    const jefe = await startJefe({ settings: { setup: `ls ${requiredFile.path}` } });
    const { a } = await jefe.run(makePlan([makePlanTask('a')]), { approve: true });
    expect(a).toMatchObject({
      blocker: 'environment',
      attempts: [],
      reason: expect.stringContaining(requiredFile.path),
    });
    requiredFile.create();
    await jefe.api.tasks.retry(await jefe.getTaskInput('a'));
    expect((await jefe.waitUntilIdle()).a).toMatchObject({ status: 'merged', attempts: [{ outcome: 'passed' }] });
  });

  it('only after the agent has worked, because the environment broke, consumes no attempt either', async () => {
    const outage = createSharedLog();
    const jefe = await startJefe({
      files: { 'package.json': '{}' },
      settings: { setup: `test ! -e ${outage.path}` },
      script: { a: { write: { 'package.json': '{ }' }, waitFor: 'outage' } },
    });
    await jefe.launch(makePlan([makePlanTask('a')]));
    await expect
      .poll(async () => jefe.agent.isWaitingFor('outage') && (await jefe.getPlan()).baseline, { timeout: 30_000 })
      .toBeTruthy();
    outage.create();
    jefe.agent.release('outage');
    expect((await jefe.waitUntilIdle()).a).toMatchObject({ ...EXCUSED, blocker: 'environment' });
  });

  it('only with the change is returned to the role', async () => {
    const jefe = await startJefe({
      files: { 'package.json': 'good' },
      settings: { setup: 'grep good package.json' },
      script: { a: [{ write: { 'package.json': 'bad' } }, { write: { 'package.json': 'good again' } }] },
    });
    expect(listOutcomes((await jefe.run(makePlan([makePlanTask('a')]))).a)).toEqual(['weak', 'passed']);
    expect(jefe.agent.getPrompts('a')[1]).toContain('The gate "setup" failed');
  });
});
