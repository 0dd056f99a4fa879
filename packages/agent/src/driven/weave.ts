import type { Place } from "../sessions/entries.ts";
import type { LiveRow, TurnStart } from "./live-rows.ts";

/** One entry of a driven conversation: what the ledger has of it, what was streamed, or both. */
export type Strand = { place: Place; row?: LiveRow } | { place?: undefined; row: LiveRow };

const CATEGORIES = { user: "userInput", answer: "answers", thinking: "thinking" } as const;

/** Enough of a label to tell two messages of one turn apart. */
const LIKENESS = 32;

const startOf = (label: string) => label.replace(/[\s*]/g, "").slice(0, LIKENESS);

function isSame({ item }: Place, row: LiveRow): boolean {
  if (!item || row.kind === "note") return false;
  if (row.kind === "tool") return item.category === "toolCalls" && item.callId === row.callId;
  if (item.category !== CATEGORIES[row.kind]) return false;
  const [recorded, streamed] = [startOf(item.label), startOf(row.label)];
  return recorded.startsWith(streamed) || streamed.startsWith(recorded);
}

/** An agent may record a prompt in other words, as when it expands a command. It still opens the turn. */
function openingPrompt(places: readonly Place[]): number {
  const at = places.findIndex(({ item }) => item?.category !== "injected" && item?.category !== "skills");
  return places[at]?.item?.category === "userInput" ? at : -1;
}

/** Codex records one script, and streams the calls that the script made under other ids. */
const isInsideScript = (row: LiveRow, { item, output }: Place) =>
  item?.category === "toolCalls" &&
  row.kind === "tool" &&
  row.diffs.length === 0 &&
  (row.status === "done" || (row.status === "rejected" && output?.outcome === "rejected"));

function weaveTurn(places: readonly Place[], rows: readonly LiveRow[]): Strand[] {
  const strands: Strand[] = places.map((place) => ({ place }));
  const woven: Strand[] = [];
  let taken = 0;
  let unrecorded: LiveRow[] = [];

  function takeUpTo(end: number): void {
    const gap = strands.slice(taken, end);
    for (const strand of gap) woven.push(strand);
    for (const row of unrecorded)
      if (!gap.some(({ place }) => place && isInsideScript(row, place))) woven.push({ row });
    unrecorded = [];
    taken = end;
  }

  for (const row of rows) {
    // An id finds its call anywhere, since parallel calls may be recorded in another order.
    const from = row.kind === "tool" ? 0 : taken;
    const same = places.findIndex(
      (place, index) => index >= from && !strands[index]?.row && isSame(place, row),
    );
    const at = same < 0 && row.kind === "user" ? openingPrompt(places) : same;
    const strand = strands[at];
    if (strand) strand.row = row;
    else if (row.kind === "user") woven.push({ row });
    else unrecorded.push(row);
    if (!strand || at < taken) continue;
    takeUpTo(at);
    woven.push(strand);
    taken++;
  }
  takeUpTo(strands.length);
  return woven;
}

/**
 * Lays the streamed rows over the ledger's. Each thing is there once: with its cost as soon as the ledger
 * has it, and where it was streamed until then.
 */
export function weave(places: readonly Place[], rows: readonly LiveRow[], isTranscript: boolean): Strand[] {
  const turns = new Map<TurnStart, LiveRow[]>();
  for (const row of rows)
    turns
      .set(row.turn, turns.get(row.turn) ?? [])
      .get(row.turn)
      ?.push(row);
  let end = places.length;
  const parts: Strand[][] = [];
  for (const [turn, own] of [...turns].reverse()) {
    // A session that has changed its source has another ledger, which began empty.
    const first = turn.isTranscript === isTranscript ? turn.items : 0;
    let start = end;
    while (start > 0 && (places[start - 1]?.item?.id ?? first) >= first) start--;
    // A compaction has no item, and one that the turn would open with belongs to the turn before.
    while (start < end && places[start]?.item === null && !places[start + 1]?.item) start++;
    parts.unshift(weaveTurn(places.slice(start, end), own));
    end = start;
  }
  return places
    .slice(0, end)
    .map((place): Strand => ({ place }))
    .concat(...parts);
}
