/** Models that share a tokenizer. Claude's changed with Opus 4.7. */
export const FAMILIES = ["claude", "claude47", "gpt"] as const;
export type Family = (typeof FAMILIES)[number];

/** `claude-opus-4-8` is 4.8, `claude-3-5-sonnet` 3.5 and `claude-sonnet-4-20250514` 4. */
export function claudeVersion(model: string): number | null {
  const match = /(?:claude|opus|sonnet|haiku|fable)(?:-[a-z]+)*-(\d{1,2})(?:[-.](\d))?(?!\d)/i.exec(model);
  return match && Number(`${match[1]}.${match[2] ?? 0}`);
}

function gptVersion(model: string): number | null {
  const match = /\bgpt-(\d+(?:\.\d)?)/i.exec(model);
  return match && Number(match[1]);
}

/** Null for a model whose tokenizer is not known. */
export function familyOf(model: string | null): Family | null {
  if (model === null) return null;
  const version = claudeVersion(model);
  if (version !== null) return version >= 4.7 ? "claude47" : "claude";
  return /\b(?:gpt-|codex|o[134]\b)/i.test(model) ? "gpt" : null;
}

/** What to expect of a model until the session's own usage shows what happens. */
export function usuallyDropsThinking(model: string | null): boolean {
  if (model === null) return false;
  const claude = claudeVersion(model);
  if (claude !== null) return claude < 4.5 || (claude === 4.5 && !/opus/i.test(model));
  return (gptVersion(model) ?? Number.POSITIVE_INFINITY) < 5.6;
}
