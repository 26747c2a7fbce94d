import type { Commands } from '../contracts/settings.ts';
import type { Plan } from './plan.ts';

/** A gate that is a command. */
export interface Step {
  gate: string;
  command: string;
}

/** What decides how a change is tested. */
export type GateConfig = Pick<Plan, 'id' | 'target' | 'commands' | 'waivers'>;

/** Changes whose configs have the same key can be tested together. */
export function getGateConfigKey({ target, commands, waivers }: GateConfig): string {
  return JSON.stringify([target, commands, waivers.map(({ gate }) => gate)]);
}

const BUILT_IN = 'contract changes scope secrets tamper setup build tests verify proof acceptance hooks'.split(' ');

/** The project's command gates in order, those with nothing to run included. */
export function listProjectGates({ build, test, testQuick, checks }: Commands, stage: 'task' | 'queue'): Step[] {
  const named = Object.entries(checks).map(([name, command]) => ({
    gate: BUILT_IN.includes(name) ? `checks.${name}` : name,
    command,
  }));
  const tests = stage === 'task' ? testQuick || test : test || testQuick;
  return [{ gate: 'build', command: build }, { gate: 'tests', command: tests }, ...named];
}

/** Those that really run. */
export function listProjectSteps(plan: GateConfig, stage: 'task' | 'queue'): Step[] {
  const isWaived = ({ gate }: Step): boolean => plan.waivers.some((waiver) => waiver.gate === gate);
  return listProjectGates(plan.commands, stage).filter((step) => step.command.trim() !== '' && !isWaived(step));
}

/** Any command may need what the build makes, so the build goes before it. */
export function prependBuildStep(plan: GateConfig, steps: readonly Step[]): Step[] {
  return [...listProjectSteps(plan, 'task').filter(({ gate }) => gate === 'build'), ...steps];
}

export function listVerifySteps({ verify }: { verify?: string }): Step[] {
  return verify?.trim() ? [{ gate: 'verify', command: verify }] : [];
}

/** The commands with another one for this gate. */
export function overrideCommand(commands: Commands, gate: string, command: string): Commands {
  if (gate === 'build') return { ...commands, build: command };
  if (gate === 'tests') return { ...commands, test: command, testQuick: '' };
  const name = Object.hasOwn(commands.checks, gate) ? gate : gate.replace(/^checks\./, '');
  return { ...commands, checks: { ...commands.checks, [name]: command } };
}
