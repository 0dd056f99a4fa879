/** The model is unknown, so no fitted estimator applies. */
export const CHARACTERS_PER_TOKEN = 3.5;

/** Stands for Claude's preset, whose text a client never sees. */
const PRESET_TOKENS = 4000;

export type SystemPrompt = string | { type: "preset"; append?: string | undefined } | null | undefined;

export function estimateTokens(text: string | null | undefined): number {
  return Math.round((text?.length ?? 0) / CHARACTERS_PER_TOKEN);
}

/** A value that cannot be written as JSON, such as a circular one, cannot be sent either. */
export function estimateJsonTokens(value: unknown): number {
  try {
    return estimateTokens(JSON.stringify(value));
  } catch {
    return 0;
  }
}

/** A string replaces the preset. With nothing given, the preset is what the agent uses. */
export function estimateSystemPrompt(prompt?: SystemPrompt): number {
  return typeof prompt === "string" ? estimateTokens(prompt) : PRESET_TOKENS + estimateTokens(prompt?.append);
}
