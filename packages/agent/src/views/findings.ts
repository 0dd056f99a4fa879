import type { FindingsSummary } from "@brimful/core/answers";
import { findingsOf, readTags } from "@brimful/core/findings";
import type { Publisher } from "../publishing/publisher.ts";

export function answerFindings({ shown }: Publisher): FindingsSummary {
  if (!shown) return { top: null, tags: [] };
  const findings = findingsOf(shown);
  const [top] = findings;
  return { top: top ? { title: top.title, tokens: top.tokens } : null, tags: readTags(shown, findings) };
}
