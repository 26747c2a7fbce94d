import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished, vi } from 'vitest';
import type { OrchestrationPlan } from '#shared/contracts/plan.ts';
import type { SettingsFile } from '#shared/contracts/settings.ts';
import { connectApi, createCliRunner, cliPath, serveCli, startCli } from './cli.ts';
import { monitorGuarantees, type GuaranteeOptions } from './guarantees.ts';
import { writeSettings } from './harness.ts';
import { runGit, makeRepository, makeTempDirectory, writeFiles, type Files } from './repository.ts';
import { makeScriptedAgent, type Script } from './scripted-agent.ts';
import { allowSharedWrites } from './shared-directory.ts';

export const waitUntil = <Value>(getValue: () => Value | Promise<Value>) =>
  vi.waitUntil(getValue, { timeout: 50_000, interval: 50 });

export const getStatuses = ({ tasks }: { tasks: { id: string; status: string }[] }) =>
  Object.fromEntries(tasks.map(({ id, status }) => [id, status]));

export function writePlanFile(plan: OrchestrationPlan) {
  const directory = makeTempDirectory('plan');
  writeFiles(directory, { 'plan.json': JSON.stringify(plan) });
  return join(directory, 'plan.json');
}

/** A repository with a scripted agent, not yet trusted, for the built command line to work on. */
export function makeCliProject({
  script,
  settings,
  files,
  ...guaranteeOptions
}: { script?: Script; settings?: SettingsFile; files?: Files } & GuaranteeOptions = {}) {
  const root = makeRepository(files);
  const agent = makeScriptedAgent(script);
  writeSettings(
    root,
    allowSharedWrites({ test: 'true', agents: { scripted: agent }, defaultAgent: 'scripted', ...settings }),
  );
  monitorGuarantees(root, guaranteeOptions);
  return {
    root,
    agent,
    jefe: createCliRunner(root),
    /** In the background, until the test ends. */
    start(...args: string[]) {
      const started = startCli(args, { cwd: root });
      onTestFinished(async () => void (await started.stop()));
      return started;
    },
    countCommits: () => Number(runGit(root, 'rev-list', '--count', 'main')),
  };
}

/** `jefe serve`, until the test ends. */
export async function serveRepository(root: string) {
  const server = await serveCli([], { cwd: root });
  onTestFinished(async () => void (await server.stop()));
  return { ...server, api: connectApi(server.url) };
}

/** `jefe mcp` under the SDK's client, until the test ends. */
export async function connectMcp(root: string) {
  const client = new Client({ name: 'test', version: '1' });
  const env = process.env as Record<string, string>;
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [cliPath, 'mcp'], cwd: root, env }));
  onTestFinished(() => client.close());
  async function call(name: string, input: object = {}) {
    const { content, isError } = (await client.callTool({ name, arguments: { ...input } })) as any;
    if (isError) throw new Error(content[0].text);
    return JSON.parse(content[0].text);
  }
  return { client, call };
}
