import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { Button } from './Button.tsx';
import { preserveMovedFocus } from './focus.ts';

interface DialogProps {
  title: string;
  description?: ReactNode;
  onClose: () => void;
  /** The main button. Enter in an input, or Ctrl+Enter anywhere, presses it. */
  submit?: { label: string; run: () => unknown; pending?: boolean; disabled?: boolean; danger?: boolean };
  /** Further buttons, at the left of the footer. */
  footer?: ReactNode;
  wide?: boolean;
  children?: ReactNode;
}

/** Open while it is rendered. The focus starts on its first field, or else on its main button. */
export function Dialog({ title, description, onClose, submit, footer, wide, children }: DialogProps): ReactNode {
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Radix.Content
          {...(description ? {} : { 'aria-describedby': undefined })}
          className={clsx('floating fixed top-[10vh] left-1/2 max-w-[92vw] -translate-x-1/2', wide ? 'w-210' : 'w-130')}
          onOpenAutoFocus={(event) => {
            const content = event.currentTarget as HTMLElement;
            const first = content.querySelector<HTMLElement>(
              'input:not([type=checkbox]), textarea, select, [type=submit]:enabled',
            );
            event.preventDefault();
            (first ?? content).focus();
          }}
          onCloseAutoFocus={(event) => {
            preserveMovedFocus(event);
            if (!event.defaultPrevented && opener instanceof HTMLElement) opener.focus();
          }}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || !(event.metaKey || event.ctrlKey) || event.defaultPrevented) return;
            event.preventDefault();
            event.currentTarget.querySelector('form')?.requestSubmit();
          }}
        >
          <form
            className="flex max-h-[80vh] flex-col"
            onSubmit={(event) => {
              event.preventDefault();
              event.stopPropagation();
              if (!submit?.disabled) submit?.run();
            }}
          >
            <div className="px-5 pt-4 pr-12 pb-3">
              <Radix.Title className="text-base font-semibold wrap-anywhere">{title}</Radix.Title>
              {description && (
                <Radix.Description className="mt-1 wrap-anywhere text-muted">{description}</Radix.Description>
              )}
            </div>
            {children && (
              <div tabIndex={0} className="flex min-h-0 flex-col gap-3 overflow-y-auto px-5 pt-1 pb-5 *:shrink-0">
                {children}
              </div>
            )}
            {(submit || footer) && (
              <div className="flex items-center gap-2 border-t px-5 py-3">
                {footer}
                {submit && (
                  <Button
                    type="submit"
                    className="ml-auto"
                    variant={submit.danger ? 'danger' : 'primary'}
                    keys="$mod+Enter"
                    pending={submit.pending}
                    disabled={submit.disabled}
                  >
                    {submit.label}
                  </Button>
                )}
              </div>
            )}
          </form>
          <Radix.Close asChild>
            <Button variant="ghost" size="icon" icon={X} aria-label="Close" className="absolute top-3 right-3" />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
