import { join } from 'node:path';
import type { AgentConfig } from '#shared/contracts/settings.ts';
import type { AgentAnswer, AgentEvent, AgentRequest } from '#shared/domain/agent.ts';
import type { Turn } from '#electron/agents/driver.ts';
import { runTurn } from '#electron/agents/drivers.ts';
import { runGit, makeRepository, makeTempDirectory, type Files } from './repository.ts';

/** A linked worktree, which is what an agent works in. */
export function makeWorkspace(files?: Files) {
  const root = makeRepository(files);
  const workspace = join(makeTempDirectory('pool'), 'workspace');
  runGit(root, 'worktree', 'add', '-q', '--detach', workspace);
  return { root, workspace, repository: join(root, '.git') };
}

type Options = Partial<Turn> & { answer?: (request: AgentRequest) => AgentAnswer };

/** Runs one turn of a driver, with no engine. By default, `answer` denies every request. */
export async function runDriverTurn(agent: AgentConfig, { answer = () => ({ allow: false }), ...given }: Options = {}) {
  const events: AgentEvent[] = [];
  const asked: AgentRequest[] = [];
  const workspace = given.workspace ?? makeTempDirectory('workspace');
  const result = await runTurn({
    agent,
    workspace,
    repository: workspace,
    prompt: 'Do the task.',
    readOnly: false,
    attachments: [],
    readable: [],
    commands: [],
    env: {},
    signal: new AbortController().signal,
    emit: (event) => void events.push(event),
    async requestUserInput(request) {
      asked.push(request);
      return answer(request);
    },
    ...given,
  });
  const eventsOf = <Type extends AgentEvent['type']>(type: Type) =>
    events.filter((event): event is Extract<AgentEvent, { type: Type }> => event.type === type);
  return { ...result, events, eventsOf, asked };
}
