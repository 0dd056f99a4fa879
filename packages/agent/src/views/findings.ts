import type { FindingsGlance } from "@brimful/core/answers";
import { analysisSourceOf, type ContextSource } from "@brimful/core/commands";
import { type FileRead, type HeldFile, heldFiles } from "@brimful/core/files";
import { findingsOf, type RecentUses } from "@brimful/core/findings";
import type { ContextReport, FindingKind } from "@brimful/protocol";
import type { Environment } from "@brimful/transcripts";
import { contextSourceOf } from "../context-source/index.ts";
import type { ListPrices } from "../cost/index.ts";
import { recentUses } from "../findings/recent-uses.ts";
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

const gathered = new WeakMap<Publisher, RecentUses>();

/** Other sessions are read once, and nobody waits for it: a new revision makes the page ask again. */
function knownUses(publisher: Publisher, session: ContextReport["session"], env: Environment): RecentUses {
  if (!gathered.has(publisher)) {
    gathered.set(publisher, []);
    void recentUses(session, env)
      .catch(() => [])
      .then((uses) => {
        gathered.set(publisher, uses);
        if (uses.length > 0) publisher.setPhase(publisher.phase);
      });
  }
  return gathered.get(publisher) ?? [];
}

export function withKnownEvidence(
  source: ContextSource,
  publisher: Publisher,
  priceOf: ListPrices,
  env: Environment,
): ContextSource {
  const { report } = source;
  const analysed = analysisSourceOf(source);
  if (!analysed || !report.findings) return source;
  const hasUnused = report.findings.some(({ kind }) => kind.startsWith("unused-"));
  const evidence = { priceOf, recentUses: hasUnused ? knownUses(publisher, report.session, env) : [] };
  return { ...source, report: { ...report, findings: findingsOf(analysed, evidence) } };
}
