import { clsx } from 'clsx';
import { CircleAlert, ShieldAlert, WifiOff, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConnection } from '#renderer/lib/api/client.ts';
import { useSettings } from '#renderer/entities/settings/use-settings.ts';
import { useRepo } from '#renderer/lib/store/hooks.ts';
import { TONES, type Tone } from '../ui/badges.tsx';
import { LinkButton } from '../ui/Button.tsx';

/** About four seconds of trying. */
const FAILURES_BEFORE_ADVICE = 4;

function Banner({ tone, icon: Icon, children }: { tone: Tone; icon: LucideIcon; children: ReactNode }): ReactNode {
  return (
    <div
      role="status"
      className={clsx('flex min-h-9 shrink-0 items-center gap-2 border-b px-4 py-1 wrap-anywhere', TONES[tone].soft)}
    >
      <Icon className={TONES[tone].text} />
      {children}
    </div>
  );
}

export function ConnectionBanner(): ReactNode {
  const failureCount = useConnection((connection) => connection.failureCount);
  if (failureCount === 0) return null;
  return (
    <Banner tone="warning" icon={WifiOff}>
      <p>
        <strong className="font-semibold">No connection to Jefe.</strong> Trying again…{' '}
        {failureCount > FAILURES_BEFORE_ADVICE && (
          <>
            If it stopped or was restarted, run <code>jefe serve</code> and open the address that it prints.
          </>
        )}
      </p>
    </Banner>
  );
}

export function FatalErrorBanner({ repo }: { repo: string }): ReactNode {
  const { error, fatalError } = useRepo(repo, ({ error, live }) => ({ error, fatalError: live.fatalError }));
  const isConnected = useConnection(({ link }) => link !== null);
  if (!isConnected || (!error && !fatalError)) return null;
  return (
    <Banner tone="danger" icon={CircleAlert}>
      <p>
        <strong className="font-semibold">{error ? 'Not up to date; trying again.' : 'All work has stopped.'}</strong>{' '}
        {error ?? fatalError}
      </p>
    </Banner>
  );
}

export function TrustBanner({ repo }: { repo: string }): ReactNode {
  if (useSettings(repo).data?.trust.trusted !== false) return null;
  return (
    <Banner tone="warning" icon={ShieldAlert}>
      <p className="flex-1">
        This repository’s commands are new or have changed. Jefe starts no plan until you trust them.
      </p>
      <LinkButton size="sm" to={{ screen: 'setup', repo }}>
        Review the commands
      </LinkButton>
    </Banner>
  );
}
