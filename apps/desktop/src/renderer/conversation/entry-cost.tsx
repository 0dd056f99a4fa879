import { EVIDENCE_NOTES, formatExactTokens, formatRowTokens } from "@brimful/core";
import type { Entry } from "@brimful/protocol";

export function EntryCost({ entry: { tokens, evidence, inContext } }: { entry: Entry }) {
  if (tokens === null) return null;
  const Figure = inContext ? "span" : "s";
  const note = inContext ? EVIDENCE_NOTES[evidence] : "No longer in the context";
  return (
    <Figure className="entry-cost figure muted small" title={`${formatExactTokens(tokens)} tokens · ${note}`}>
      {formatRowTokens({ tokens, evidence })}
    </Figure>
  );
}
