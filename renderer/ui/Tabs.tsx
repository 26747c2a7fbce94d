import { clsx } from 'clsx';
import { Tabs as Radix, ToggleGroup } from 'radix-ui';
import type { ReactNode } from 'react';

interface Choice<Value extends string> {
  /** Names the whole group for a screen reader. */
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  options: readonly { value: Value; label: ReactNode; count?: number }[];
}

/** Fills a flex column; `children` is the chosen tab's content. */
export function Tabs<Value extends string>(props: Choice<Value> & { end?: ReactNode; children: ReactNode }): ReactNode {
  const { label, value, onChange, options, end, children } = props;
  return (
    <Radix.Root
      value={value}
      onValueChange={(next) => onChange(next as Value)}
      className="flex min-h-0 flex-1 flex-col"
    >
      <div className="flex shrink-0 items-center gap-2 border-b px-4">
        <Radix.List aria-label={label} className="mr-auto flex gap-4">
          {options.map((option) => (
            <Radix.Trigger
              key={option.value}
              value={option.value}
              className="-mb-px flex h-9 items-center gap-1.5 border-b-2 border-transparent font-medium whitespace-nowrap text-muted hover:text-ink aria-selected:border-accent aria-selected:text-ink"
            >
              {option.label}
              {Boolean(option.count) && <span className="rounded-full bg-hover px-1.5 text-xs">{option.count}</span>}
            </Radix.Trigger>
          ))}
        </Radix.List>
        {end}
      </div>
      <Radix.Content value={value} tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none">
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}

/** A small switch between a few views of the same thing. */
export function Segmented<Value extends string>({ label, value, onChange, options }: Choice<Value>): ReactNode {
  return (
    <ToggleGroup.Root
      type="single"
      aria-label={label}
      value={value}
      onValueChange={(next) => next && onChange(next as Value)}
      className="inline-flex w-fit shrink-0 rounded-md bg-hover p-0.5"
    >
      {options.map((option) => (
        <ToggleGroup.Item
          key={option.value}
          value={option.value}
          className={clsx(
            'flex h-6 items-center gap-1 rounded px-2 text-xs font-medium whitespace-nowrap',
            option.value === value ? 'bg-surface shadow-card' : 'text-muted hover:text-ink',
          )}
        >
          {option.label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
