import { formatExactTokens } from "@brimful/core";
import type { Body } from "@brimful/protocol";

/** Why a body is not all there, if it is not. */
export function bodyNote({ text, characters }: Body): string | null {
  if (text === null) return "The agent did not record this text.";
  if (text === "") return "Empty.";
  if (characters <= text.length) return null;
  return `The first ${formatExactTokens(text.length)} of ${formatExactTokens(characters)} characters.`;
}
