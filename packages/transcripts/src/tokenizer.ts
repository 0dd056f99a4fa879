import type { Tokenizer } from "@brimful/core";

/** Loading o200k takes a noticeable moment, so only a GPT session's breakdown asks for it. */
export async function loadTokenizer(): Promise<Tokenizer> {
  const { countTokens } = await import("gpt-tokenizer/encoding/o200k_base");
  // A transcript may quote a special token, which is then plain text.
  const options = { disallowedSpecial: new Set<string>() };
  return (text) => countTokens(text, options);
}
