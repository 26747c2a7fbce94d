const waiting: (() => void)[] = [];

function runNext(): void {
  requestAnimationFrame(() =>
    setTimeout(() => {
      waiting.shift()?.();
      if (waiting.length > 0) runNext();
    }),
  );
}

/**
 * Gives each caller a frame to itself, since the browser lays out and paints all that changed in one task. The
 * latest goes first: while scrolling, earlier ones have left the view.
 */
export function waitForOwnFrame(): Promise<void> {
  return new Promise((resolve) => {
    if (waiting.unshift(resolve) === 1) runNext();
  });
}
