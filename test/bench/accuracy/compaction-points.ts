// Plays each transcript as a meter would follow it, with no settings and no other sessions to learn from.
import { basename } from "node:path";
import { type Fullness, formatExactTokens, freeTokens, fullnessOf, tableLines } from "@brimful/core";
import { readingOf } from "@brimful/sessions";
import { NO_HOME } from "@brimful/sessions/testing";
import { type JsonObject, Transcript } from "@brimful/transcripts";
import { agentOf } from "@brimful/transcripts/testing";
import { recordsOf, transcriptsIn } from "./recordings.ts";

const MOST_IN_A_ROW = 2;

/** What the meter showed just before the agent sent a request or compacted. */
interface Moment {
  next: "request" | "compaction";
  shown: Fullness;
  /** For a compaction that the transcript marks as automatic: the size that it gives. */
  compactedAt?: number;
}

function momentsOf(records: JsonObject[]): Moment[] {
  const agent = agentOf(records);
  const transcript = new Transcript(agent, () => null);
  const moments: Moment[] = [];
  let latest: Moment | undefined;
  const note = (next: Moment["next"]) => {
    const { digest, limits } = readingOf(transcript, NO_HOME);
    latest = { next, shown: fullnessOf(digest.usedTokens, limits) };
    if (next === "compaction") moments.push(latest);
  };
  // A second reader goes one record ahead, and tells what the agent did next.
  const lookAhead = agent.createReader((event) => {
    if (event.type === "response") note("request");
    if (event.type === "compaction") note("compaction");
    if (event.type === "usage" && latest?.next === "request" && moments.at(-1) !== latest)
      moments.push(latest);
    const compaction = event.type === "facts" && moments.findLast(({ next }) => next === "compaction");
    if (compaction && event.facts.autoCompactedAt) compaction.compactedAt = event.facts.autoCompactedAt;
  });
  records.forEach((record, index) => {
    lookAhead(record, index);
    transcript.read(record);
  });
  return moments;
}

const isWronglyDue = ({ next, shown }: Moment) =>
  next === "request" && shown.size > 0 && freeTokens(shown) === 0;

function longestRun(moments: readonly Moment[]): number {
  let [run, longest] = [0, 0];
  for (const moment of moments) {
    run = isWronglyDue(moment) ? run + 1 : 0;
    longest = Math.max(longest, run);
  }
  return longest;
}

const sessions = process.argv
  .slice(2)
  .flatMap(transcriptsIn)
  .map((path) => ({ name: basename(path, ".jsonl"), moments: momentsOf(recordsOf(path)) }));
if (sessions.length === 0) {
  console.error("Name one or more folders of transcripts.");
  process.exit(2);
}

function print(rows: string[][]): void {
  const columns = (rows[0] ?? []).map((_, at) => ({ isRight: at > 0 }));
  console.log(`${tableLines(rows, columns, 120).join("\n")}\n`);
}

print([
  ["Automatic compaction", "Predicted", "Observed"],
  ...sessions.flatMap(({ name, moments }) =>
    moments.flatMap(({ shown: { compactsAt }, compactedAt }) =>
      compactedAt
        ? [[name, compactsAt ? formatExactTokens(compactsAt) : "unknown", formatExactTokens(compactedAt)]]
        : [],
    ),
  ),
]);

const counts = sessions.map(({ name, moments }) => ({
  name,
  figures: [
    moments.filter(({ next }) => next === "request").length,
    moments.filter(isWronglyDue).length,
    longestRun(moments),
    moments.filter(({ next, shown }) => next === "request" && shown.size > 0 && shown.used > shown.size)
      .length,
  ],
}));
const column = (at: number) => counts.map(({ figures }) => figures[at] ?? 0);
const sum = (at: number) => column(at).reduce((total, count) => total + count);
const longest = Math.max(...column(2));
print([
  ["Session", "Requests", "Wrongly due", "In a row", "Over 100%"],
  ...counts.filter(({ figures }) => figures[1]).map(({ name, figures }) => [name, ...figures.map(String)]),
  [`All ${sessions.length}`, ...[sum(0), sum(1), longest, sum(3)].map(String)],
]);
if (longest > MOST_IN_A_ROW) process.exitCode = 1;
