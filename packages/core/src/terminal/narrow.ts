/** Anything but Latin letters and the marks that Brimful draws with, which all take one column. */
const MAYBE_WIDE = /[^ -~\u00a0-\u017f…–—‘’“”↑↓■█━─]/g;

/** Never less than a text's width in columns, and equal to its length only where that is its width. */
export function widthAtMost(text: string): number {
  return text.length + (text.match(MAYBE_WIDE)?.length ?? 0);
}
