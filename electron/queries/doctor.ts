import which from 'which';
import type { Diagnosis, DoctorCheck, SettingsView } from '#shared/api/settings.ts';
import { formatViolation } from '#shared/contracts/violations.ts';
import { getErrorMessage, UserError } from '#shared/util/errors.ts';
import { probeAgent } from '#electron/agents/probe.ts';
import { isLockfile } from '#electron/project/files/manifests.ts';
import { findCurrentBranch, findTip } from '#electron/platform/git/refs.ts';
import { findRepository, assertGitVersion, type Repository } from '#electron/platform/git/repository.ts';
import { readGitOutput, runGit, splitFields } from '#electron/platform/git/run.ts';
import { maskSecretsDeep } from '#electron/platform/secrets/mask.ts';
import { describeCommands, listNamedCommands } from '#electron/project/settings/describe.ts';
import { mergeLayers } from '#electron/project/settings/layers.ts';
import { checkSandbox } from './sandbox-check.ts';
import { readSettings } from '#electron/project/settings/view.ts';

/** Other first words may be the shell's own, or be installed by `setup`. */
const TOOLCHAINS = /(?<=^|&& )(?:node|npm|npx|pnpm|yarn|bun|bunx|python3?|pytest|uv|cargo|go|make)(?= |$)/g;

async function runCheck(name: string, getDetail: () => Promise<string>): Promise<DoctorCheck> {
  try {
    return { name, ok: true, detail: await getDetail() };
  } catch (error) {
    return { name, ok: false, detail: getErrorMessage(error) };
  }
}

async function checkRepository(path: string): Promise<string> {
  const { root } = await findRepository(path);
  const [tip, branch] = await Promise.all([findTip(root, 'HEAD'), findCurrentBranch(root)]);
  if (!tip) throw new UserError(`${root} has no commit yet. Make a first commit.`);
  if (!branch) throw new UserError('HEAD is detached. Switch to a branch, or name a "target" in the plan.');
  return `${root}, on ${branch}`;
}

async function checkIdentity({ root }: Repository): Promise<string> {
  const { code, stdout } = await runGit(root, ['var', 'GIT_COMMITTER_IDENT'], { expect: [128] });
  if (code === 0) return stdout.toString().replace(/>[^>]*$/, '>');
  return 'No git identity is configured, so commits use Jefe’s identity. Set user.name and user.email to change that.';
}

async function checkCommands({ root }: Repository, { effective }: SettingsView): Promise<string> {
  for (const [name, command] of listNamedCommands(effective)) {
    for (const [program] of command.matchAll(TOOLCHAINS)) {
      if (await which(program, { nothrow: true })) continue;
      throw new UserError(`"${name}" needs ${program}, which is not on the PATH. Install it, or change the command.`);
    }
  }
  const untracked = splitFields(
    await readGitOutput(root, ['ls-files', '-z', '--others', '--directory', '--exclude-standard']),
  );
  const lockfile = untracked.find((path) => !path.includes('/') && isLockfile(path));
  if (lockfile) throw new UserError(`${lockfile} is not committed, so workspaces lack it. Commit it or ignore it.`);
  const untested = effective.test ? '' : '; with no "test" in jefe.json, a task may need explicit approval';
  return (await describeCommands(effective)) + untested;
}

function checkDefaultAgent(agents: Diagnosis['agents'], defaultAgent: string | undefined): DoctorCheck {
  const main = agents.find(({ name }) => name === defaultAgent);
  const advice = 'Install Claude Code, Codex, Gemini CLI or opencode, or name an agent in jefe.json.';
  if (!main) return { name: 'agent', ok: false, detail: `No agent is ready. ${advice}` };
  const ok = main.installed && main.login !== 'no';
  return { name: 'agent', ok, detail: ok ? `${main.name} is the default` : `${main.name}: ${main.advice ?? advice}` };
}

/** Runs nothing that an untrusted repository names. */
export async function diagnoseRepository(path: string): Promise<Diagnosis> {
  const repository = await findRepository(path).catch(() => null);
  const reading = readSettings(repository);
  const view = await reading.catch(() => null);
  const checks = [
    runCheck('git', async () => `version ${await assertGitVersion()}`),
    runCheck('repository', () => checkRepository(path)),
    ...(repository ? [runCheck('identity', () => checkIdentity(repository))] : []),
    runCheck('settings', async () => (await reading).warnings.map(formatViolation).join('\n') || 'valid').then(
      (result) => (view?.warnings.length ? { ...result, warning: true } : result),
    ),
    ...(repository && view ? [runCheck('commands', () => checkCommands(repository, view))] : []),
    ...(view ? [checkSandbox(view.effective.sandbox)] : []),
  ];
  if (!view) return maskSecretsDeep({ checks: await Promise.all(checks), agents: [] });

  const safe = view.trust.trusted ? view.effective : mergeLayers({ ...view, repository: {} });
  const agents = await Promise.all(
    Object.entries(safe.agents).map(([name, config]) => probeAgent(name, config, repository?.root)),
  );
  const { defaultAgent = '' } = view.effective;
  const untried = !view.trust.trusted && Object.hasOwn(view.repository.agents ?? {}, defaultAgent);
  const detail = `${defaultAgent} is set in jefe.json, and is not probed until you trust this repository`;
  const agent = untried ? { name: 'agent', ok: true, detail } : checkDefaultAgent(agents, defaultAgent);
  return maskSecretsDeep({ checks: [...(await Promise.all(checks)), agent], agents });
}
