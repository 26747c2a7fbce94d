import { useState } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export type ThemeChoice = 'system' | 'light' | 'dark';

/** Bounds on a journal's `seq`, both exclusive. */
export interface UnreadRange {
  after: number;
  before: number;
}

interface Preferences {
  theme: ThemeChoice;
  lastRepo: string | null;
  /** By repository, the last journal event before the user left. */
  seenSeq: Record<string, number>;
  /** By repository, what happened while the user was away, until they mark it as read. */
  absences: Record<string, UnreadRange>;
  /** What was typed into a field and not yet sent, by the field's name. */
  unsent: Record<string, string | undefined>;
  /** Written by earlier versions. Each entry moves into its draft when that is opened. */
  duplicateChoices: Record<string, Record<string, 'keep' | 'wait'> | undefined>;
}

const DEFAULTS: Preferences = {
  theme: 'system',
  lastRepo: null,
  seenSeq: {},
  absences: {},
  unsent: {},
  duplicateChoices: {},
};

/** What belongs to this window's user rather than to a repository. */
export const usePreferences = create<Preferences>()(persist(() => DEFAULTS, { name: 'jefe.preferences' }));

// Each tab writes the whole of them, so each reloads what the others changed.
addEventListener('storage', () => void usePreferences.persist.rehydrate());

/** Browsers give a page about five megabytes, and reject every write past that. */
const MAX_STORED_LENGTH = 200_000;

/** Like `useState` for a field's text, but it survives a reload. */
export function useUnsent(name: string): [string, (text: string) => void] {
  const [text, setText] = useState(() => usePreferences.getState().unsent[name] ?? '');
  function change(next: string): void {
    setText(next);
    const stored = next && next.length <= MAX_STORED_LENGTH ? next : undefined;
    usePreferences.setState(({ unsent }) => ({ unsent: { ...unsent, [name]: stored } }));
  }
  return [text, change];
}
