import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildReport, shareable } from "@brimful/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { peekTranscript } from "./file/peek.ts";
import { TranscriptFile } from "./file/transcript-file.ts";
import { allRows, brokenSums, NO_HOME, reportOf } from "./testing/index.ts";
import { NO_TIMEOUT, RUNS, randomSession } from "./testing/random-session.ts";
import { temporaryFolder } from "./testing/temporary-folder.ts";
import { TranscriptError } from "./transcript.ts";

function expectSound(report) {
  expect(brokenSums(report)).toEqual([]);
  const ids = allRows(report.groups).map((row) => row.id);
  expect(new Set(ids).size).toBe(ids.length);
  JSON.stringify(shareable(report), (key, value) => {
    if (typeof value === "number") expect(Number.isFinite(value) && value >= 0, key).toBe(true);
    return value;
  });
}

test(
  "parts are whole, never negative, and sum exactly; each request's parts sum to what was reported",
  async () => {
    const path = join(temporaryFolder(), "a.jsonl");
    const property = fc.asyncProperty(randomSession, async (built) => {
      writeFileSync(path, built.text());
      const file = new TranscriptFile(path);
      await file.update();
      const state = file.state(NO_HOME);
      expectSound(buildReport(state));
      expect(state.damagedLines).toBe(0);
      for (const { totals, response } of state.snapshot.steps) {
        expect(Object.values(totals).reduce((sum, tokens) => sum + tokens)).toBe(response.usage.inputTokens);
      }
    });
    await fc.assert(property, RUNS);
  },
  NO_TIMEOUT,
);

test(
  "reading a file in any chunks, with a report after each, equals reading it whole",
  async () => {
    const path = join(temporaryFolder(), "a.jsonl");
    const property = fc.asyncProperty(
      randomSession,
      fc.array(fc.nat(), { maxLength: 20, size: "max" }),
      async (built, cuts) => {
        const bytes = Buffer.from(built.text());
        const ends = [...cuts.map((cut) => cut % bytes.length), bytes.length].sort((a, b) => a - b);
        const file = new TranscriptFile(path);
        writeFileSync(path, "");
        for (const [index, end] of ends.entries()) {
          appendFileSync(path, bytes.subarray(ends[index - 1] ?? 0, end));
          if (end <= bytes.indexOf("\n")) continue;
          await file.update();
          file.state(NO_HOME);
        }
        expect(buildReport(file.state(NO_HOME))).toEqual(await reportOf(built));
      },
    );
    await fc.assert(property, RUNS);
  },
  NO_TIMEOUT,
);

const WRONG = [
  null,
  true,
  -1,
  0.5,
  1e308,
  2 ** 53,
  "",
  "__proto__",
  "constructor",
  [],
  [[]],
  [null],
  {},
  { toString: 1 },
  { type: "text" },
];

/** Every field of every record, as the object that holds it and its key. */
function fieldsOf(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...fieldsOf(value[key])]);
}

const mutation = fc.record({
  at: fc.nat(),
  from: fc.nat(),
  how: fc.constantFrom("wrong", "copy", "delete", "rename"),
  wrong: fc.constantFrom(...WRONG),
});

function mutate(records, mutations) {
  const fields = fieldsOf(records);
  for (const { at, from, how, wrong } of mutations) {
    const [holder, key] = fields[at % fields.length];
    // Copying between fields of one name makes parent cycles, repeated ids and counts out of order.
    const alike = fields.filter(
      ([, other]) => other.replace("parent", "").toLowerCase() === key.replace("parent", "").toLowerCase(),
    );
    const [source, sourceKey] = alike[from % alike.length];
    if (how === "rename")
      Object.defineProperty(holder, "__proto__", {
        value: holder[key],
        enumerable: true,
        configurable: true,
      });
    if (how === "wrong" || how === "copy")
      holder[key] = structuredClone(how === "wrong" ? wrong : source[sourceKey]);
    else delete holder[key];
  }
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

test(
  "a damaged transcript gives a sound report or a clear refusal, never NaN or a crash",
  async () => {
    const path = join(temporaryFolder(), "a.jsonl");
    const property = fc.asyncProperty(
      randomSession,
      fc.array(mutation, { maxLength: 60, size: "max" }),
      async (built, mutations) => {
        writeFileSync(path, mutate(JSON.parse(JSON.stringify(built.records)), mutations));
        const file = new TranscriptFile(path);
        const refusal = await file.update().then(
          () => null,
          (error) => error,
        );
        if (refusal) return void expect(refusal).toBeInstanceOf(TranscriptError);
        expectSound(buildReport(file.state(NO_HOME)));
        expectSound(buildReport(peekTranscript(path).state("a", NO_HOME)));
        expect(file.blocksOf(file.transcript.ledger.items)).not.toContain(null);
      },
    );
    await fc.assert(property, RUNS);
  },
  NO_TIMEOUT,
);
