import { FolderOpen, Play, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import logo from '../../../resources/icons/icon.svg';
import { useAction } from '#renderer/lib/api/use-action.ts';
import { Spinner } from '#renderer/ui/states.tsx';
import { chooseRepository, openDemo } from './repositories.ts';

interface StartOptionProps {
  icon: LucideIcon;
  title: string;
  open: () => Promise<void>;
  children: string;
}

function StartOption({ icon: Icon, title, open, children }: StartOptionProps): ReactNode {
  const { run, pending } = useAction(open);
  return (
    <button onClick={run} aria-busy={pending} className="card flex flex-col gap-1 p-4 text-left hover:border-accent">
      <span className="mb-2 w-fit rounded-lg bg-accent-soft p-2 text-accent">
        {pending ? <Spinner className="size-4" /> : <Icon className="size-4" />}
      </span>
      <span className="text-base font-semibold">{title}</span>
      <span className="text-muted">{children}</span>
    </button>
  );
}

const STEPS = [
  ['Plan', 'Say what you want. Jefe splits it into tasks and gives each to a role.'],
  ['Verify', 'Agents work in isolation. Jefe runs your build and tests on what they committed.'],
  ['Merge', 'You approve. Only a tree that passed its gates reaches your branch.'],
];

export function WelcomeScreen(): ReactNode {
  return (
    <div className="flex flex-1 overflow-y-auto">
      <div className="m-auto w-full max-w-2xl p-8">
        <img src={logo} alt="" className="size-12" />
        <h1 className="mt-5 text-2xl font-semibold tracking-tight">Welcome to Jefe</h1>
        <p className="mt-1.5 text-base text-balance text-muted">
          Run several coding agents on one repository, and merge only what was tested and approved.
        </p>
        <div className="mt-8 grid grid-cols-2 gap-4">
          <StartOption icon={Play} title="Try the demo" open={openDemo}>
            A sample project with scripted agents and real gates. It needs no account.
          </StartOption>
          <StartOption icon={FolderOpen} title="Open a repository" open={chooseRepository}>
            Jefe finds your agents and commands, and runs nothing until you trust them.
          </StartOption>
        </div>
        <ol className="mt-10 grid grid-cols-3 gap-6 border-t pt-6">
          {STEPS.map(([title, text], index) => (
            <li key={title}>
              <div className="font-medium">
                <span className="mr-1.5 text-muted">{index + 1}</span> {title}
              </div>
              <p className="mt-1 text-xs text-pretty text-muted">{text}</p>
            </li>
          ))}
        </ol>
      </div>
    </div>
  );
}
