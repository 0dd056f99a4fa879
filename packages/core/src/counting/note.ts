import type { ContextReport } from "@brimful/protocol";

/** For a report's header. */
export function countingLabel({ counting }: Pick<ContextReport, "counting">): string {
  return counting === "token-count-api" ? "token-count API" : "estimated";
}

/** Who counted, or why the report fell back to estimates. Null where no endpoint was asked for. */
export function countingNote({
  countingOutcome: outcome,
}: Pick<ContextReport, "countingOutcome">): string | null {
  if (!outcome) return null;
  if (outcome.status === "failed")
    return `Estimated, as the token-count API could not be used: ${outcome.reason}.`;
  const borrowed = outcome.isBorrowed
    ? ", which is borrowed: this session's model may count differently"
    : "";
  return `Counted by ${outcome.host} with the tokenizer of ${outcome.model}${borrowed}.`;
}
