import type { DoctorCheck } from '#shared/api/settings.ts';
import type { SandboxSettings } from '#shared/contracts/settings.ts';
import { getSandboxStatus } from '#electron/execution/sandbox-probe.ts';

const UNSANDBOXED = 'Project commands can reach your files and network.';

function describeNetwork({ network, ports }: SandboxSettings): string {
  if (network === 'host') return 'Gates have this machine’s network';
  return `Gates have no network${ports.length > 0 ? ` except loopback ports ${ports.join(', ')}` : ''}`;
}

/** A missing sandbox is a warning, and a failure only with `sandbox.required`. */
export async function checkSandbox(settings: SandboxSettings): Promise<DoctorCheck> {
  const createUnavailableCheck = (reason: string, advice: string): DoctorCheck =>
    settings.required
      ? { name: 'sandbox', ok: false, detail: `${reason}, and sandbox.required is true, so no command runs.${advice}` }
      : { name: 'sandbox', ok: true, warning: true, detail: `${reason}. ${UNSANDBOXED}${advice}` };
  if (!settings.enabled) return createUnavailableCheck('sandbox.enabled is false', '');
  const { kind, reason, installCommand } = await getSandboxStatus();
  if (kind === 'none') {
    return createUnavailableCheck(reason ?? 'There is no sandbox', installCommand ? ` Run \`${installCommand}\`` : '');
  }
  const detail = `Project commands run in ${kind === 'seatbelt' ? 'Seatbelt' : kind}. ${describeNetwork(settings)}.`;
  return { name: 'sandbox', ok: true, detail };
}
