import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildReport, reportedInputTokens } from "@brimful/core";
import { peekTranscript, TranscriptFile } from "@brimful/transcripts";
import { brokenSums, NO_HOME } from "@brimful/transcripts/testing";
import { describe, expect, test } from "vitest";

/** Public transcripts with expected values. They lie beside the checkout, and are no part of it. */
const FOLDER = fileURLToPath(new URL("../../shared/transcripts/", import.meta.url));

function expectations() {
  const [names, ...rows] = readFileSync(`${FOLDER}expected.tsv`, "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split("\t"));
  return rows.map((row) => Object.fromEntries(names.map((name, at) => [name, row[at]])));
}

describe.skipIf(!existsSync(FOLDER))("real transcripts", () => {
  test.each(existsSync(FOLDER) ? expectations() : [{ file: "none" }])("$file", async (expected) => {
    const file = new TranscriptFile(FOLDER + expected.file);
    await file.update();
    const report = buildReport(file.state(NO_HOME));
    const { agent, model, activeRequests, compactions, window } = expected;
    expect(report).toMatchObject({
      session: { agent, model, requests: Number(activeRequests), compactions: Number(compactions) },
      reportedInputTokens: expected.endsOnCompaction === "true" ? null : Number(expected.lastInputTokens),
      window: window ? { tokens: Number(window), source: "agent" } : {},
      diagnostics: { damagedLines: 0, unknownRecords: 0 },
    });
    expect(brokenSums(report)).toEqual([]);

    const glimpse = peekTranscript(file.path).state("", NO_HOME);
    expect(reportedInputTokens(glimpse.snapshot)).toBe(report.reportedInputTokens);
    expect(glimpse.limits.window.tokens).toBe(report.window.tokens);
    expect(Math.abs(glimpse.snapshot.holdings.total / report.usedTokens - 1)).toBeLessThan(0.03);
  });
});
