import type { ReactNode } from 'react';

/** A scrolling column of a width that reads well. */
export function Page({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-3xl flex-col gap-8 p-6">{children}</div>
    </div>
  );
}

interface SectionProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, description, actions, children }: SectionProps): ReactNode {
  return (
    <section aria-label={title} className="flex flex-col gap-3">
      <div className="flex items-center gap-2">
        <div className="min-w-0 flex-1">
          <h2 className="text-base font-semibold">{title}</h2>
          {description && <p className="text-muted">{description}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

interface PageHeaderProps {
  title: string;
  /** Before the title: a way back, or a badge. */
  start?: ReactNode;
  /** After the title. */
  detail?: ReactNode;
  /** The screen's buttons, at the right. */
  children?: ReactNode;
}

export function PageHeader({ title, start, detail, children }: PageHeaderProps): ReactNode {
  return (
    <header className="flex h-12 shrink-0 items-center gap-2 border-b px-4">
      {start}
      <h1 title={title} className="min-w-0 truncate font-semibold">
        {title}
      </h1>
      <div className="mr-auto flex shrink-0 items-center gap-2 text-muted">{detail}</div>
      {children}
    </header>
  );
}
