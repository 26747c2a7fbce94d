/**
 * For Radix's `onCloseAutoFocus`, which fires a moment after a dialog or a menu has gone. By then a quick key may have
 * put the focus somewhere else, and it must stay there.
 */
export function preserveMovedFocus(event: Event): void {
  if (document.activeElement !== document.body) event.preventDefault();
}
