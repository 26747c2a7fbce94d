import { create } from 'zustand';

type Overlay = 'palette' | 'keys' | 'directory' | 'add-task';

/** The dialog, of those that any screen can open, that is open now. */
export const useOverlay = create<Overlay | null>(() => null);

export function showOverlay(overlay: Overlay): void {
  useOverlay.setState(overlay, true);
}

export function closeOverlay(): void {
  useOverlay.setState(null, true);
}
