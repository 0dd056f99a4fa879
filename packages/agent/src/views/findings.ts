import type { FindingsGlance } from "@brimful/core/answers";
import { analysisSourceOf } from "@brimful/core/commands";
import { type FileRead, type HeldFile, heldFiles } from "@brimful/core/files";
import type { FindingKind } from "@brimful/protocol";
import type { Environment } from "@brimful/transcripts";
import { contextSourceOf } from "../context-source/index.ts";
import type { Publisher } from "../publishing/publisher.ts";

const overlap = (a: FileRead, b: FileRead) =>
  a.lines.some(([from, to]) => b.lines.some(([first, last]) => from <= last && first <= to));

/** A finding claims the older copy, but it is the newer one that was not needed. */
function copyTags({ reads }: HeldFile, claimed: ReadonlySet<number>): [number, string][] {
  const repeated = reads.filter((read) => claimed.has(read.item) && read.repeatedTokens > 0);
  return reads.flatMap((read) => {
    const earlier = repeated.filter((each) => each.item < read.item && overlap(each, read)).length;
    return earlier === 0 ? [] : [[read.item, earlier === 1 ? "second copy" : "another copy"]];
  });
}

/** Only reads that a finding names are tagged: nearly every file that is edited was read before. */
export function answerFindings({ shown }: Publisher, env: Environment): FindingsGlance {
  const source = shown && contextSourceOf(shown.source, shown.state, env);
  const analysed = source && analysisSourceOf(source);
  const findings = source?.report.findings ?? [];
  const itemsOf = (kind: FindingKind) =>
    findings.find((each) => each.kind === kind)?.parts.flatMap(({ items }) => items) ?? [];
  const repeated = new Set(itemsOf("duplicate-read"));
  const files = analysed && repeated.size > 0 ? heldFiles(analysed) : [];
  const [top] = findings;
  return {
    top: top ? { title: top.title, tokens: top.tokens } : null,
    tags: [
      ...files.flatMap((file) => copyTags(file, repeated)),
      ...itemsOf("stale-read").map((item): [number, string] => [item, "stale"]),
    ],
  };
}
