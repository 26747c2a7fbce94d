import { clsx } from 'clsx';
import { CircleAlert } from 'lucide-react';
import { createContext, use, useId, type AriaAttributes, type ComponentProps, type ReactNode } from 'react';

const CONTROL =
  'min-w-0 rounded-md border border-line-strong bg-surface px-2 text-ink placeholder:text-muted disabled:opacity-60 aria-invalid:border-danger';

/** Ties the control inside a `Field` to its label and messages. */
const FieldContext = createContext<AriaAttributes & { id?: string }>({});

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string | null;
  className?: string;
  children: ReactNode;
}

export function Field({ label, hint, error, className, children }: FieldProps): ReactNode {
  const id = useId();
  const noteId = `${id}-note`;
  return (
    <div className={clsx('flex min-w-0 flex-col gap-1', className)}>
      <label htmlFor={id} className="text-xs font-medium">
        {label}
      </label>
      <FieldContext value={{ id, 'aria-invalid': Boolean(error), 'aria-describedby': noteId }}>{children}</FieldContext>
      <div id={noteId} className={clsx('text-xs wrap-anywhere empty:hidden', error ? 'text-danger' : 'text-muted')}>
        {error && <CircleAlert className="mr-1 inline align-[-3px]" />}
        {error || hint}
      </div>
    </div>
  );
}

export function Input({ className, ...props }: ComponentProps<'input'>): ReactNode {
  return (
    <input
      autoComplete="off"
      spellCheck={false}
      {...use(FieldContext)}
      {...props}
      className={clsx(CONTROL, 'h-7', className)}
    />
  );
}

/** Grows with its text. Ctrl+Enter or ⌘+Enter submits its form. */
export function Textarea({ className, ...props }: ComponentProps<'textarea'>): ReactNode {
  return (
    <textarea
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || !(event.metaKey || event.ctrlKey) || !event.currentTarget.form) return;
        event.preventDefault();
        event.currentTarget.form.requestSubmit();
      }}
      {...use(FieldContext)}
      {...props}
      className={clsx(CONTROL, 'field-sizing-content max-h-96 resize-none py-1', className)}
      style={{ minHeight: `calc(${props.rows ?? 2}lh + 0.5rem + 2px)` }}
    />
  );
}

export function Select({ className, ...props }: ComponentProps<'select'>): ReactNode {
  return (
    <select {...use(FieldContext)} {...props} className={clsx(CONTROL, 'select-arrow h-7 truncate pr-7', className)} />
  );
}

export function Checkbox({ label, className, ...props }: ComponentProps<'input'> & { label: ReactNode }): ReactNode {
  return (
    <label className={clsx('inline-flex cursor-pointer items-start gap-2', className)}>
      <input type="checkbox" {...props} className="mt-[3px] size-3.5 shrink-0 accent-primary" />
      <span>{label}</span>
    </label>
  );
}
