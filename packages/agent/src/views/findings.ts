import type { FindingsGlance } from "@brimful/core/answers";
import { analysisSourceOf } from "@brimful/core/commands";
import { readTags } from "@brimful/core/findings";
import type { Environment } from "@brimful/transcripts";
import { contextSourceOf } from "../context-source/index.ts";
import type { Publisher } from "../publishing/publisher.ts";

export function answerFindings({ shown }: Publisher, env: Environment): FindingsGlance {
  const source = shown && contextSourceOf(shown.source, shown.state, env);
  const analysed = source && analysisSourceOf(source);
  const findings = source?.report.findings ?? [];
  const [top] = findings;
  return {
    top: top ? { title: top.title, tokens: top.tokens } : null,
    tags: analysed ? readTags(analysed, findings) : [],
  };
}
