import type { Usage } from "@brimful/core";
import { countOf, type JsonObject, objectOf, objectsOf } from "../../json.ts";

/** Each line of a response repeats its usage; `earlier` is what the lines before this one said. */
export function usageOf(message: JsonObject, earlier: Usage | null): Usage | null {
  const total = objectOf(message.usage);
  // Where the provider ran the model several times, the total sums the runs and is not a prompt's size.
  const runs = objectsOf(total.iterations).filter((run) => run.type === "message");
  const usage = runs.length > 1 ? (runs.at(-1) as JsonObject) : total;
  const cacheReadTokens = countOf(usage.cache_read_input_tokens) ?? 0;
  const cacheWriteTokens = countOf(usage.cache_creation_input_tokens) ?? 0;
  const inputTokens = (countOf(usage.input_tokens) ?? 0) + cacheReadTokens + cacheWriteTokens;
  if (inputTokens === 0) return earlier;
  return {
    inputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    longCacheWriteTokens: countOf(objectOf(usage.cache_creation).ephemeral_1h_input_tokens),
    outputTokens: Math.max(countOf(usage.output_tokens) ?? 0, earlier?.outputTokens ?? 0),
    // Until the stop reason is set, the output count is a placeholder.
    isOutputExact: runs.length <= 1 && (!!message.stop_reason || !!earlier?.isOutputExact),
    thinkingTokens:
      countOf(objectOf(usage.output_tokens_details).thinking_tokens) ?? earlier?.thinkingTokens ?? null,
    cost: null,
  };
}
