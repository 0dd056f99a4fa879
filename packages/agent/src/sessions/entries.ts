import { type Item, isConversation, type Snapshot, sumOf, weakestEvidence } from "@brimful/core";
import type { Entry } from "@brimful/protocol";
import type { TranscriptSource } from "@brimful/transcripts";
import { bodyOf } from "./bodies.ts";

/** The most of one message that the conversation shows before it is opened. */
const MESSAGE_LIMIT = 6000;

/** An item and, for a tool's call, its output. A compaction has no item. */
export interface Place {
  item: Item | null;
  output?: Item;
}

/** The conversation's rows, in order. Instructions and tool definitions are not among them. */
export function placesOf({ changes }: Snapshot): Place[] {
  const places: Place[] = [];
  const calls = new Map<Item | undefined, Place>();
  for (const change of changes) {
    if (change.type === "compaction") places.push({ item: null });
    if (change.type !== "item") continue;
    const { item } = change;
    const call = calls.get(item.call);
    if (call) {
      call.output = item;
      calls.delete(item.call);
    } else if (isConversation(item) || (item.category === "skills" && item.group !== undefined)) {
      const place = { item };
      places.push(place);
      if (item.category === "toolCalls") calls.set(item, place);
    }
  }
  return places;
}

function costOf(items: readonly Item[], { holdings, costs }: Snapshot) {
  const held = items.flatMap((item) => holdings.get(item) ?? []);
  const counted = held.length > 0 ? held : items.flatMap((item) => costs[item.id] ?? []);
  const tokens = counted.length > 0 ? sumOf(counted, (holding) => holding.tokens) : null;
  return { tokens, evidence: weakestEvidence(counted), inContext: held.length > 0 };
}

const isMessage = (item: Item | null): item is Item =>
  (item?.category === "userInput" || item?.category === "answers") && item.characters !== null;

function toolEntry(call: Item | undefined, output: Item | undefined, isWorking: boolean) {
  const { group: name = "Tool", label = "" } = call ?? output ?? {};
  const status = output?.failed ? "failed" : output || !isWorking ? "done" : "running";
  return {
    kind: "tool",
    name,
    label,
    status,
    callItem: call?.id ?? null,
    outputItem: output?.id ?? null,
  } as const;
}

export function entriesOf(places: readonly Place[], snapshot: Snapshot, source: TranscriptSource): Entry[] {
  const messages = places.map(({ item }) => item).filter(isMessage);
  const blocks = source.blocksOf(messages);
  const latest = source.transcript.ledger.responses.at(-1);
  return places.map(({ item, output }): Entry => {
    if (item === null) return { kind: "compaction", tokens: null, evidence: "measured", inContext: true };
    const cost = costOf(output ? [item, output] : [item], snapshot);
    const { id, category, label } = item;
    if (category === "toolOutput") return { ...cost, ...toolEntry(undefined, item, false) };
    if (category === "toolCalls") {
      return { ...cost, ...toolEntry(item, output, snapshot.facts.isWorking && item.response === latest) };
    }
    if (messages.includes(item)) {
      const { text, characters } = bodyOf(blocks[messages.indexOf(item)], MESSAGE_LIMIT);
      const kind = category === "answers" ? "answer" : "user";
      return { ...cost, kind, item: id, text: text ?? "", isCut: characters > MESSAGE_LIMIT };
    }
    if (category === "userInput")
      return { ...cost, kind: "user", item: id, text: `[${label}]`, isCut: false };
    const kind =
      category === "thinking" ? "thinking" : category === "compactionSummaries" ? "summary" : "injected";
    return { ...cost, kind, item: id, label: category === "skills" ? `Skill ${label}` : label };
  });
}
