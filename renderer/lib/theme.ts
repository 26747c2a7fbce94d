import { Monitor, Moon, Sun } from 'lucide-react';
import { create } from 'zustand';
import { usePreferences } from './store/preferences.ts';

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

/** The theme in force, with "system" resolved. */
export const useTheme = create<'light' | 'dark'>(() => 'light');

function applyTheme(): void {
  const { theme } = usePreferences.getState();
  const resolved = theme === 'system' ? (systemIsDark.matches ? 'dark' : 'light') : theme;
  document.documentElement.dataset.theme = resolved;
  useTheme.setState(resolved, true);
}

export function startThemeSync(): void {
  applyTheme();
  systemIsDark.addEventListener('change', applyTheme);
  usePreferences.subscribe(applyTheme);
}

export const THEME_CHOICES = [
  { theme: 'system', word: 'System', icon: Monitor },
  { theme: 'light', word: 'Light', icon: Sun },
  { theme: 'dark', word: 'Dark', icon: Moon },
] as const;
