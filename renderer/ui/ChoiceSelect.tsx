import type { ReactNode } from 'react';
import { Select } from './inputs.tsx';

interface ChoiceSelectProps {
  value: string | undefined;
  onChange: (value: string | undefined) => void;
  choices: readonly string[];
  /** The words for choosing nothing; without them something must be chosen. */
  none?: string;
  /** Needed outside a `Field`. */
  label?: string;
  className?: string;
}

/** A value that is not among the choices is shown all the same, so that its error makes sense. */
export function ChoiceSelect({ value, onChange, choices, none, label, className }: ChoiceSelectProps): ReactNode {
  return (
    <Select
      aria-label={label}
      className={className}
      value={value ?? ''}
      onChange={(event) => onChange(event.target.value || undefined)}
    >
      {(none || !value) && <option value="">{none}</option>}
      {[...new Set([...choices, ...(value ? [value] : [])])].map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </Select>
  );
}
