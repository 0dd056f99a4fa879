import type { Digest } from "@brimful/core";
import type { StatuslineInput } from "./status-line.ts";

/** No request can read more from the cache than the last one held. A sum of passes reads it twice or more. */
const LEAST_SUM = 1.5;

/**
 * The status line's usage, where it is of a request that the transcript does not have yet. Claude Code
 * passes on the sum of a response's passes, which is no prompt's size, so that waits for the transcript.
 */
export function unwrittenUsage({ usage }: StatuslineInput, digest: Digest | null): StatuslineInput["usage"] {
  if (!usage || !digest) return usage;
  const isSum = digest.reportedInputTokens !== null && usage.cacheReadTokens > digest.usedTokens * LEAST_SUM;
  return isSum || digest.lastInputTokens === usage.inputTokens ? null : usage;
}
