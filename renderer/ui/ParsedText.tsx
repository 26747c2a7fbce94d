import { useState, type ChangeEvent, type ReactNode } from 'react';
import { Input, Textarea } from './inputs.tsx';

/** How a value is written in a field. `parse` accepts any text, however unfinished. */
export interface Notation {
  format: (value: unknown) => string;
  /** Undefined leaves the value out. */
  parse: (text: string) => unknown;
  /** Makes the field a text area of this many lines. */
  rows?: number;
}

function formatText(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}

function splitLines(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trim() || []);
}

export const TEXT: Notation = { format: formatText, parse: (text) => text };
export const OPTIONAL_TEXT: Notation = { format: formatText, parse: (text) => text || undefined };

/** What is not a number stays text, so that the contract's own message can name it. */
export const NUMBER: Notation = {
  format: formatText,
  parse: (text) => (text.trim() === '' ? undefined : Number.isFinite(Number(text)) ? Number(text) : text),
};

export const LINES: Notation = {
  format: (value) => [value].flat().map(formatText).join('\n'),
  parse: (text) => (text.trim() ? splitLines(text) : undefined),
  rows: 2,
};

/** `name = value`, one per line. */
export const PAIRS: Notation = {
  format: (value) =>
    Object.entries(value ?? {})
      .map((pair) => pair.join(' = '))
      .join('\n'),
  parse: (text) => Object.fromEntries(splitLines(text).map((line) => [...line.split(/\s*=\s*(.*)/, 2), ''])),
  rows: 2,
};

interface ParsedTextProps {
  notation: Notation;
  value: unknown;
  onChange: (value: unknown) => void;
  placeholder?: string;
  mono?: boolean;
}

/** Reports the parsed value at each key, and shows what was typed for as long as it has the focus. */
export function ParsedText({ notation, value, onChange, placeholder, mono }: ParsedTextProps): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  // An input would drop the line breaks of a script that came from a file.
  const [hasLines] = useState(() => notation.format(value).includes('\n'));
  const props = {
    value: typed ?? notation.format(value),
    placeholder,
    spellCheck: !mono,
    className: mono ? 'font-mono text-xs' : undefined,
    onBlur: () => setTyped(null),
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => {
      setTyped(target.value);
      onChange(notation.parse(target.value));
    },
  };
  return notation.rows || hasLines ? <Textarea rows={notation.rows} {...props} /> : <Input {...props} />;
}
