import type { UseQueryResult } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { CircleAlert, Info, LoaderCircle, RotateCw, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONES, type Tone } from './badges.tsx';
import { Button } from './Button.tsx';

interface MessageProps {
  icon?: LucideIcon;
  title?: ReactNode;
  /** The buttons for what to do next. */
  actions?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon = Info, title, actions, children }: MessageProps): ReactNode {
  return (
    <div className="m-auto flex max-w-md flex-col items-center gap-1.5 p-8 text-center">
      <div className="mb-2 rounded-xl border bg-canvas p-2.5 text-muted">
        <Icon className="size-5" />
      </div>
      <h2 className="text-base font-semibold">{title}</h2>
      <div className="text-pretty wrap-anywhere text-muted">{children}</div>
      {actions && <div className="mt-3 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}

interface ErrorStateProps extends Pick<MessageProps, 'title' | 'actions'> {
  error: string;
  onRetry?: () => void;
}

export function ErrorState({
  title = 'This could not be loaded',
  error,
  onRetry,
  actions,
}: ErrorStateProps): ReactNode {
  const retry = onRetry && (
    <Button icon={RotateCw} onClick={onRetry}>
      Try again
    </Button>
  );
  return (
    <EmptyState icon={CircleAlert} title={title} actions={retry ?? actions}>
      <p role="alert" className="whitespace-pre-wrap">
        {error}
      </p>
    </EmptyState>
  );
}

export function Spinner({ className }: { className?: string }): ReactNode {
  return <LoaderCircle className={clsx('motion-safe:animate-spin', className)} />;
}

export function Loading({ label = 'Loading…' }: { label?: string }): ReactNode {
  return (
    <div role="status" className="m-auto flex items-center gap-2 p-6 text-muted">
      <Spinner />
      {label}
    </div>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  label?: string;
  children: (data: Data) => ReactNode;
}

/** A query's loading and error states, and then its data. */
export function Loaded<Data>({ query, label, children }: LoadedProps<Data>): ReactNode {
  if (query.error !== null) return <ErrorState error={query.error.message} onRetry={() => query.refetch()} />;
  return query.data === undefined ? <Loading label={label} /> : children(query.data);
}

const NOTICE_ICONS: Partial<Record<Tone, LucideIcon>> = { warning: TriangleAlert, danger: CircleAlert };

export function Notice({
  tone = 'neutral',
  icon,
  title,
  actions,
  children,
}: MessageProps & { tone?: Tone }): ReactNode {
  const Icon = icon ?? NOTICE_ICONS[tone] ?? Info;
  return (
    <div className={clsx('flex items-start gap-2 rounded-lg px-3 py-2', TONES[tone].soft)}>
      <Icon className={clsx('mt-[3px]', TONES[tone].text)} />
      <div className="min-w-0 flex-1 wrap-anywhere">
        {title && <span className="mr-1.5 font-semibold">{title} </span>}
        {children}
      </div>
      {actions && <div className="-my-0.5 flex shrink-0 gap-1.5">{actions}</div>}
    </div>
  );
}
