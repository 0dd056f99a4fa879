import { buildReport } from "@brimful/core";
import type { ContextReport, Row } from "@brimful/protocol";
import type { Environment } from "../agent.ts";
import type { JsonObject } from "../json.ts";
import type { KnownLimits } from "../transcript.ts";
import { sourceOfRecords } from "../transcript-source.ts";

/** A home directory with no agent's settings in it. */
export const NO_HOME: Environment = { HOME: "/nonexistent" };

export async function reportOf(
  { records }: { records: readonly JsonObject[] },
  env = NO_HOME,
  known: KnownLimits = {},
): Promise<ContextReport> {
  const source = sourceOfRecords(records);
  await source.transcript.countExactly();
  return buildReport(source.state(env, known));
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

/** Plain prose of about this many tokens in any tokenizer. */
export function prose(tokens: number): string {
  return "the cart adds up each line and then the tax. ".repeat(Math.ceil(tokens / 11));
}
