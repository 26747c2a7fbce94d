import { clsx } from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, HTMLAttributes, ReactNode } from 'react';
import { formatHref, type Route } from '#renderer/lib/route.ts';
import { Kbd } from './Kbd.tsx';
import { Tooltip } from './Tooltip.tsx';

const VARIANTS = {
  primary: 'bg-primary text-on-primary shadow-card hover:brightness-110 focus-visible:outline-offset-1',
  secondary: 'border bg-raised text-ink shadow-card hover:bg-hover',
  ghost: 'text-muted hover:bg-hover hover:text-ink',
  danger: 'border bg-raised text-danger shadow-card hover:bg-danger-soft',
};
const SIZES = { sm: 'h-6 gap-1 px-2 text-xs', md: 'h-7 gap-1.5 px-2.5', lg: 'h-9 gap-2 px-3.5', icon: 'size-7' };

interface StyleProps {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  icon?: LucideIcon;
  /** Shown as a hint; `useCommands` binds them. */
  keys?: string;
  /** Shows a spinner. The button keeps the focus, which a disabled one would lose. */
  pending?: boolean;
}

function getButtonAttributes(
  props: StyleProps & { className?: string; children?: ReactNode },
): HTMLAttributes<HTMLElement> {
  const { variant = 'secondary', size = 'md', icon: Icon, keys, pending, className, children, ...rest } = props;
  return {
    ...rest,
    'aria-busy': pending,
    className: clsx(
      'inline-flex shrink-0 items-center justify-center rounded-md font-medium whitespace-nowrap select-none disabled:pointer-events-none disabled:opacity-50',
      VARIANTS[variant],
      SIZES[size],
      className,
    ),
    children: (
      <>
        {pending ? <LoaderCircle className="motion-safe:animate-spin" /> : Icon && <Icon />}
        {children}
        {keys && (
          <span aria-hidden className="ml-0.5 flex">
            <Kbd keys={keys} />
          </span>
        )}
      </>
    ),
  };
}

export type ButtonProps = StyleProps & ComponentProps<'button'>;

export function Button(props: ButtonProps): ReactNode {
  return <button type="button" {...getButtonAttributes(props)} />;
}

export function LinkButton({ to, ...props }: StyleProps & ComponentProps<'a'> & { to: Route }): ReactNode {
  return <a href={formatHref(to)} {...getButtonAttributes(props)} />;
}

export function IconButton({ label, keys, ...props }: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return (
    <Tooltip label={label} keys={keys}>
      <Button variant="ghost" size="icon" aria-label={label} {...props} />
    </Tooltip>
  );
}
