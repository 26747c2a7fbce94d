import * as z from 'zod';
import { durationSchema } from './duration.ts';
import { relativePathField, forbidNul } from './fields.ts';

const argument = forbidNul(z.string());
const commandLine = z.array(argument).min(1);
const createCommandSchema = (purpose: string): z.ZodString => argument.describe(`${purpose} Empty turns the step off.`);

export const agentConfigSchema = z.object({
  type: z.enum(['claude', 'codex', 'acp', 'command']).describe('The protocol that the program speaks.'),
  command: commandLine.optional().describe('The program and its arguments. Required for "acp" and "command".'),
  model: argument.optional().describe("The model to ask for, in place of the program's own default."),
  env: z.record(z.string(), argument).optional().describe("Variables added to the agent's environment."),
});

const roleConfigSchema = z.object({
  agent: z.string().optional().describe('The agent that plays this role.'),
  fallbackAgent: z.string().optional().describe('Takes over when the first agent stalls.'),
});

/** What the gates run. A plan keeps a copy from its launch, so no later edit changes how it is verified. */
export const commandsSchema = z.object({
  setup: createCommandSchema('Prepares a workspace, for instance by installing dependencies.'),
  setupInputs: z
    .array(z.string())
    .describe(
      'Globs of all files, besides manifests and lockfiles, that "setup" reads. It is reused while they stay the same.',
    ),
  build: createCommandSchema('Builds the project.'),
  test: createCommandSchema('Runs the whole test suite.'),
  testQuick: createCommandSchema('Runs for each task in place of "test", which then runs only in the merge queue.'),
  checks: z
    .record(z.string(), createCommandSchema('A further gate.'))
    .describe('More commands that must pass, by name.'),
  junit: z.literal('').or(relativePathField).describe('The JUnit report that the tests write, from the root.'),
  gateTimeout: durationSchema.describe('The time limit of each command, such as "20m".'),
});

const createPathListSchema = (purpose: string): z.ZodArray<z.ZodString> =>
  z.array(argument.min(1)).describe(`${purpose} Absolute, under "~/", or relative to the checkout.`);

const sandboxSchema = z.object({
  enabled: z.boolean().describe('False runs project commands without the sandbox.'),
  required: z.boolean().describe('True refuses to run project commands where there is no sandbox.'),
  network: z.enum(['none', 'host']).describe(`"host" gives gates the machine's network. "setup" always has it.`),
  ports: z.array(z.int().min(1).max(65_535)).describe('Loopback ports of the host that gates may reach.'),
  allowRead: createPathListSchema('Hidden paths that project commands may read.'),
  allowWrite: createPathListSchema('Paths outside the workspace that project commands may write.'),
  env: z.array(argument.min(1)).describe('Names of credential-like variables to pass to project commands.'),
});

const settingsSchema = commandsSchema.extend({
  sandbox: sandboxSchema,
  parallel: z.int().min(1).max(256).describe('How many agents work at once.'),
  gateParallel: z.int().min(1).max(256).describe('How many gate commands run at once.'),
  heartbeat: durationSchema.describe('How long an agent may be silent before it gets a reminder.'),
  budgetUsd: z.number().positive().optional().describe('No attempt starts once a plan has cost this many dollars.'),
  budgetTokens: z.int().positive().optional().describe('The same in tokens, for agents that report no dollars.'),
  defaultAgent: z.string().optional().describe('Plays every role that names no agent.'),
  agents: z.record(z.string(), agentConfigSchema).describe('Agents by name, besides those found on the PATH.'),
  roles: z.record(z.string(), roleConfigSchema).describe('Which agent plays which role.'),
  packs: z.string().optional().describe('A directory of CEET packs, bound to roles by name.'),
  landing: z
    .enum(['direct', 'pull-request'])
    .describe('Whether work is merged into the target or into a branch of its own.'),
  remote: z.string().min(1).describe('The git remote that a pull request is pushed to.'),
  editor: commandLine.optional().describe('The program that opens a workspace for editing.'),
  terminal: commandLine.optional().describe('The program that opens a terminal in a workspace.'),
});

/** `jefe.json`, and the user's own settings file. */
export const settingsFileSchema = settingsSchema
  .extend({ sandbox: sandboxSchema.partial().describe('What project commands may reach.') })
  .partial();

export type AgentConfig = z.infer<typeof agentConfigSchema>;
export type Commands = z.infer<typeof commandsSchema>;
export type SandboxSettings = z.infer<typeof sandboxSchema>;
export type Settings = z.infer<typeof settingsSchema>;
export type SettingsFile = z.infer<typeof settingsFileSchema>;

export const DEFAULT_SETTINGS: Settings = {
  setup: '',
  setupInputs: [],
  build: '',
  test: '',
  testQuick: '',
  checks: {},
  junit: '',
  gateTimeout: '20m',
  sandbox: { enabled: true, required: false, network: 'none', ports: [], allowRead: [], allowWrite: [], env: [] },
  parallel: 4,
  gateParallel: 1,
  heartbeat: '30m',
  agents: {},
  roles: {},
  landing: 'direct',
  remote: 'origin',
};
