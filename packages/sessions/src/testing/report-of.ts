import { buildReport, type Reading } from "@brimful/core";
import type { ContextReport, Row } from "@brimful/protocol";
import { type Environment, type JsonObject, Transcript, transcriptOf } from "@brimful/transcripts";
import { agentOf } from "@brimful/transcripts/testing";
import { readingOf, type Stated } from "../overview.ts";

/** A home directory with no agent's settings in it. */
export const NO_HOME: Environment = { HOME: "/nonexistent" };

interface Built {
  records: readonly JsonObject[];
}

/** Without GPT's tokenizer. */
export function estimatedReading({ records }: Built, env = NO_HOME): Reading {
  return readingOf(transcriptOf(agentOf(records), records), env);
}

/** A transcript for the records' agent, which has not been given any of them yet. */
export function emptyTranscript({ records }: Built): Transcript {
  return new Transcript(agentOf(records), (record) => records[record] ?? null);
}

export async function readingOfRecords(
  { records }: Built,
  env = NO_HOME,
  stated: Stated = {},
): Promise<Reading> {
  const transcript = transcriptOf(agentOf(records), records);
  await transcript.countExactly();
  return readingOf(transcript, env, { stated });
}

export async function reportOf(built: Built, env = NO_HOME, stated: Stated = {}): Promise<ContextReport> {
  return buildReport(await readingOfRecords(built, env, stated));
}

export function allRows(rows: readonly Row[]): Row[] {
  return rows.flatMap((row) => [row, ...allRows(row.children ?? [])]);
}

/** By id or by label. A row that was left out has no tokens. */
export function tokensOf(report: ContextReport, name: string): number {
  return allRows(report.groups).find((row) => row.id === name || row.label === name)?.tokens ?? 0;
}

/** The ids of the rows that are not whole, are negative or are not the sum of their parts. */
export function brokenSums(report: ContextReport): string[] {
  const parts = Object.entries(report.breakdown).map(([id, tokens]) => ({ id, tokens }));
  const rows: { id: string; tokens: number; children?: { tokens: number }[] }[] = [
    { id: "groups", tokens: report.usedTokens, children: report.groups },
    { id: "breakdown", tokens: report.usedTokens, children: parts },
    ...parts,
    ...allRows(report.groups),
  ];
  const isSound = ({ tokens, children }: (typeof rows)[number]) =>
    Number.isInteger(tokens) &&
    tokens >= 0 &&
    (children?.reduce((sum, row) => sum + row.tokens, 0) ?? tokens) === tokens;
  return rows.filter((row) => !isSound(row)).map((row) => row.id);
}
