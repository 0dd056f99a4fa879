import { type Block, plainText } from "@brimful/core";
import type { Body } from "@brimful/protocol";

/** More than anyone reads, and little enough to lay out at once. */
export const BODY_LIMIT = 100_000;

export function bodyOf(block: Block | null | undefined, limit = BODY_LIMIT): Body {
  const text = block?.text ?? null;
  if (text === null) return { text, characters: 0 };
  const shown = plainText(text.slice(0, limit));
  return { text: shown, characters: text.length > limit ? text.length : shown.length };
}
