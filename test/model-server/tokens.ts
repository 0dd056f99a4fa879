import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

/** What a provider wraps around each block or item. */
export const FRAMING_TOKENS = 4;

export function o200k(text: string): number {
  return countTokens(text, { disallowedSpecial: new Set() });
}
