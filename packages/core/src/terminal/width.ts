import { eastAsianWidth } from "get-east-asian-width";

/** Latin letters and the marks that Brimful draws with, which all take one column. */
const NARROW = /^[ -~\u00a0-\u017f…–—‘’“”↑↓■█━─]*$/;

function characterWidth(character: string): number {
  // The selector that makes an emoji of a symbol has no width of its own, but adds a column to the symbol.
  if (character === "\ufe0f") return 1;
  return /[\p{Mn}\p{Me}\p{Cf}]/u.test(character) ? 0 : eastAsianWidth(character.codePointAt(0) ?? 0);
}

/**
 * In columns, and too many for an emoji that is joined from several. Measuring by graphemes would need
 * `Intl`, which takes as long to start as the rest of a report.
 */
export function textWidth(text: string): number {
  if (NARROW.test(text)) return text.length;
  let width = 0;
  for (const character of text) width += characterWidth(character);
  return width;
}
