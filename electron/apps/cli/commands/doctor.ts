import type { DoctorCheck } from '#shared/api/settings.ts';
import type { AgentProbe } from '#shared/domain/agent.ts';
import { diagnoseRepository } from '#electron/queries/doctor.ts';
import { setExitStatus } from '../exit.ts';
import type { Options } from '../options.ts';
import { styleBold, printResult, type Span } from '../terminal/output.ts';
import { formatWrappedTable } from '../terminal/table.ts';

const LOGINS = { yes: 'logged in', no: 'not logged in', unknown: 'login not checked' };

const formatCheckStatus = (ok: boolean): Span =>
  ok ? { text: '✓ ok', style: 'green' } : { text: '✗ problem', style: 'red' };

function createAgentRow({ name, installed, version, login, advice }: AgentProbe): Span[] {
  const facts = installed ? [version, LOGINS[login]].filter(Boolean).join(', ') : 'not installed';
  return [formatCheckStatus(installed && login !== 'no'), styleBold(name), advice ? `${facts}. ${advice}` : facts];
}

function createCheckRow({ ok, warning, name, detail }: DoctorCheck): Span[] {
  return [warning ? { text: '! warning', style: 'yellow' } : formatCheckStatus(ok), styleBold(name), detail];
}

export async function runDoctor(options: Options & { run?: boolean }): Promise<void> {
  const diagnosis = await diagnoseRepository(options.repo ?? '.');
  const { checks, agents } = diagnosis;
  // With --run and --json, the diagnosis is part of the one document that follows the run.
  if (!(options.run && options.json)) {
    printResult(options, diagnosis, () =>
      formatWrappedTable([...checks.map(createCheckRow), ...agents.map(createAgentRow)]),
    );
  }
  setExitStatus(checks.every(({ ok }) => ok));
  if (options.run) await (await import('./doctor-run.ts')).runTargetCommands(options, diagnosis);
}
