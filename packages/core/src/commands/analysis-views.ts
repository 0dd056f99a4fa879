import type { Finding } from "@brimful/protocol";
import { compactionReceipts, type Receipt } from "../compactions/receipts.ts";
import { type HeldFile, heldFiles } from "../files/files.ts";
import { type FindingEvidence, findingsOf } from "../findings/findings.ts";
import { buildTimeline, type Timeline } from "../timeline/timeline.ts";
import { analysisSourceOf, type ContextSource } from "./source.ts";

interface Analysis<Kind, Data> {
  kind: Kind;
  /** What `--json` prints. */
  data: Data;
  /** Whether every row and every text is to be shown. */
  isFull: boolean;
}

export type FindingsView = Analysis<"findings", { usedTokens: number; findings: Finding[] }>;
export type FilesView = Analysis<"files", { usedTokens: number; files: HeldFile[] }>;
export type TimelineView = Analysis<"timeline", Timeline>;
export type CompactionsView = Analysis<"compactions", { compactions: Receipt[] }>;

/** For an agent whose transcript cannot be read. */
export interface NoTranscriptView {
  kind: "no-transcript";
}

export type AnalysisView = FindingsView | FilesView | TimelineView | CompactionsView | NoTranscriptView;

const NO_TRANSCRIPT: NoTranscriptView = { kind: "no-transcript" };

/** Whether other sessions are worth reading, to say how many of them used what this one has not. */
export const wantsRecentUses = ({ report }: ContextSource) =>
  report.findings?.some(({ kind }) => kind.startsWith("unused-")) ?? false;

export function addEvidence(source: ContextSource, evidence: FindingEvidence): ContextSource {
  const analysed = analysisSourceOf(source);
  if (!analysed) return source;
  const findings = findingsOf(analysed, evidence);
  return { ...source, priceOf: evidence.priceOf, report: { ...source.report, findings } };
}

export function findingsView(
  { report: { usedTokens, findings } }: ContextSource,
  isFull: boolean,
): AnalysisView {
  return findings ? { kind: "findings", data: { usedTokens, findings }, isFull } : NO_TRANSCRIPT;
}

export function filesView(source: ContextSource, isFull: boolean): AnalysisView {
  const analysed = analysisSourceOf(source);
  if (!analysed) return NO_TRANSCRIPT;
  return {
    kind: "files",
    data: { usedTokens: source.report.usedTokens, files: heldFiles(analysed) },
    isFull,
  };
}

export function timelineView({ transcript, report, priceOf }: ContextSource, isFull: boolean): AnalysisView {
  if (!transcript) return NO_TRANSCRIPT;
  return { kind: "timeline", data: buildTimeline(transcript.snapshot, report, priceOf), isFull };
}

export function compactionsView(source: ContextSource, isFull: boolean): AnalysisView {
  const analysed = analysisSourceOf(source);
  if (!analysed) return NO_TRANSCRIPT;
  return { kind: "compactions", data: { compactions: compactionReceipts(analysed, isFull) }, isFull };
}
