import { resolve } from 'node:path';
import type { Api } from '#shared/api/contract.ts';
import { DEFAULT_SETTINGS } from '#shared/contracts/settings.ts';
import { formatViolation } from '#shared/contracts/violations.ts';
import type { Task } from '#shared/domain/task.ts';
import { listChangedSandboxSettings } from '#shared/domain/sandbox-settings.ts';
import { createApiHost, type ApiHost } from '#electron/server/api-host.ts';
import { wasEverTrusted } from '#electron/project/settings/trust.ts';
import { getSignalExitCode, waitForStopSignal } from './exit.ts';
import type { Options } from './options.ts';
import { styleDim, printToStderr, formatWarning } from './terminal/output.ts';
import { escapeControls } from './terminal/safe-text.ts';

/** One command's use of the API. */
export interface Session {
  apiHost: ApiHost;
  api: Api;
  repo: string;
  options: Options;
  /** Aborts when the user stops the command. */
  signal: AbortSignal;
}

export async function runInSession(options: Options, work: (session: Session) => Promise<void>): Promise<void> {
  const apiHost = createApiHost({ mode: 'command' });
  const stop = new AbortController();
  const session = { apiHost, api: apiHost.api, repo: resolve(options.repo ?? '.'), options, signal: stop.signal };
  const stopped = waitForStopSignal();
  const finished = work(session).finally(() =>
    apiHost.finish(() => printToStderr('Waiting for other work in this process to finish before exiting.')),
  );
  const signal = await Promise.race([stopped, finished]);
  if (!signal) return;
  stop.abort();
  printToStderr(
    '\nStopping the agents in this process. Their changes are retained. Agents in other Jefe processes continue.',
  );
  await apiHost.close();
  process.exitCode = getSignalExitCode(signal);
}

/** Trusts the repository's commands and sandbox settings. Running a command that starts work implies this trust. */
export async function grantTrust({ api, repo }: Session): Promise<void> {
  const { repository, warnings } = await api.settings.trust({ repo });
  for (const violation of warnings) printToStderr(formatWarning(formatViolation(violation)));
  for (const [name, value] of listChangedSandboxSettings({ ...DEFAULT_SETTINGS.sandbox, ...repository.sandbox })) {
    printToStderr(styleDim(`jefe.json sets ${name} to ${escapeControls(value)}`));
  }
}

/** Grants trust only if the repository was never trusted, so that a task action cannot accept changed commands. */
export async function grantInitialTrust(session: Session): Promise<void> {
  if (!wasEverTrusted(await session.apiHost.getCheckout(session.repo))) await grantTrust(session);
}

export function findTask({ api, repo }: Session, id: string): Promise<Task> {
  return api.tasks.find({ repo, id });
}
