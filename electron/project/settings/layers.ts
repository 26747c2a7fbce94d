import { suggestNearestName } from '#shared/contracts/nearest.ts';
import { DEFAULT_SETTINGS, type AgentConfig, type Settings, type SettingsFile } from '#shared/contracts/settings.ts';
import type { Violation } from '#shared/contracts/violations.ts';

export interface Layers {
  detected: SettingsFile;
  user: SettingsFile;
  repository: SettingsFile;
}

function mergeByName<Entry>(
  lower: Record<string, Entry>,
  upper: Record<string, Entry> = {},
  merge: (lower: Entry | undefined, upper: Entry) => Entry,
): Record<string, Entry> {
  const merged = Object.entries(upper).map(([name, entry]) => [name, merge(lower[name], entry)]);
  return { ...lower, ...Object.fromEntries(merged) };
}

function mergeAgent(lower: AgentConfig | undefined, upper: AgentConfig): AgentConfig {
  if (lower?.type !== upper.type) return upper;
  return { ...lower, ...upper, ...(lower.env && { env: { ...lower.env, ...upper.env } }) };
}

function applyLayer(lower: Settings, upper: SettingsFile): Settings {
  return {
    ...lower,
    // `testQuick` applies only to the `test` command that it was configured with.
    ...(upper.test !== undefined && upper.test !== lower.test && { testQuick: '' }),
    ...upper,
    checks: { ...lower.checks, ...upper.checks },
    sandbox: { ...lower.sandbox, ...upper.sandbox },
    agents: mergeByName(lower.agents, upper.agents, mergeAgent),
    roles: mergeByName(lower.roles, upper.roles, (first, second) => ({ ...first, ...second })),
  };
}

export function mergeLayers({ detected, user, repository }: Layers): Settings {
  const merged = [detected, user, repository].reduce<Settings>(applyLayer, DEFAULT_SETTINGS);
  const [firstAgent] = [repository, user, detected].flatMap((layer) => Object.keys(layer.agents ?? {}));
  const defaultAgent = merged.defaultAgent || firstAgent;
  return {
    ...merged,
    // A blank command would exit 0, and pass for a check that was made.
    setup: merged.setup.trim(),
    build: merged.build.trim(),
    test: merged.test.trim(),
    testQuick: merged.testQuick.trim(),
    checks: Object.fromEntries(Object.entries(merged.checks).filter(([, command]) => command.trim() !== '')),
    ...(defaultAgent !== undefined && { defaultAgent }),
  };
}

/** Lists the problems with agents that appear only after the layers are merged. */
export function listAgentWarnings({ agents, roles, defaultAgent }: Settings): Violation[] {
  const names = Object.keys(agents);
  const uses = Object.entries(roles).flatMap(([role, config]) =>
    Object.entries(config).map(([field, name]) => ({ path: `roles.${role}.${field}`, name })),
  );
  const unknown = [{ path: 'defaultAgent', name: defaultAgent }, ...uses].flatMap(({ path, name }) =>
    name && !names.includes(name)
      ? [{ path, message: `no agent "${name}" is installed or configured${suggestNearestName(name, names)}` }]
      : [],
  );
  const incomplete = Object.entries(agents)
    .filter(([, { type, command }]) => !command && (type === 'acp' || type === 'command'))
    .map(([name, { type }]) => ({ path: `agents.${name}.command`, message: `is required for the type "${type}"` }));
  return [...unknown, ...incomplete];
}
