/** Parsing this much takes a few milliseconds. */
export const PIECE_LENGTH = 1500;

/**
 * Cuts a text where one top-level block ends and the next begins, so that the pieces read alike apart. A
 * cut stays where it is as the text grows, which leaves only the last piece to parse again.
 */
export function markdownPieces(text: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  let fence: string | null = null;
  let isAfterBlank = false;
  for (const { 0: line, index } of text.matchAll(/^.*$/gm)) {
    if (fence === null && isAfterBlank && /^\S/.test(line) && index - start >= PIECE_LENGTH) {
      pieces.push(text.slice(start, index));
      start = index;
    }
    const [, marks, rest = ""] = /^\s*(`{3,}|~{3,})(.*)$/.exec(line) ?? [];
    if (fence === null) fence = marks && !rest.includes("`") ? marks : null;
    else if (marks?.startsWith(fence) && rest.trim() === "") fence = null;
    isAfterBlank = line.trim() === "";
  }
  return [...pieces, text.slice(start)];
}
