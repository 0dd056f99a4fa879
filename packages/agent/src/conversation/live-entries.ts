import { labelOf, type Shorten, sumOf } from "@brimful/core";
import type { Entry, FileDiff, LiveMark } from "@brimful/protocol";
import type { LiveRow, ToolRow } from "./live-rows.ts";

/** More than is shown of a watched message, as this is the only place where the user reads it. */
const MESSAGE_LIMIT = 50_000;
const THOUGHT_TAIL = 600;

const NO_COST = { tokens: null, evidence: "estimated", inContext: true } as const;

export interface RowFacts {
  isStreaming: boolean;
  isWaiting: boolean;
  shorten: Shorten;
}

/** ACP has only "failed" for a call that did not run. The transcript says why. */
function statusOf({ status }: ToolRow, recorded: Entry | undefined, isWaiting: boolean): ToolRow["status"] {
  if (status === "running") return isWaiting ? "waiting" : status;
  const reason = recorded?.kind === "tool" && recorded.status;
  return status === "failed" && (reason === "rejected" || reason === "stopped") ? reason : status;
}

function describeFile({ action, path, from }: FileDiff, shorten: Shorten): string {
  if (from) return `${shorten(from)} → ${shorten(path)}`;
  return action === "delete" ? `${shorten(path)} (delete)` : shorten(path);
}

function toolEntry(
  row: ToolRow,
  recorded: Entry | undefined,
  live: LiveMark,
  { isWaiting, shorten }: RowFacts,
): Entry {
  const { diffs, title } = row;
  const status = statusOf(row, recorded, isWaiting);
  if (diffs.length > 0 && status !== "rejected")
    live.changes = {
      added: sumOf(diffs, (diff) => diff.added),
      removed: sumOf(diffs, (diff) => diff.removed),
    };
  if (recorded?.kind === "tool") return { ...recorded, status, live };
  const name = row.name || "Tool";
  // A title often starts with the tool's name, which has a place of its own.
  const described = title.startsWith(`${name} `) ? title.slice(name.length) : title;
  const label = labelOf(
    [...new Set(diffs.map((diff) => describeFile(diff, shorten)))].join(", ") || described,
  );
  return { ...NO_COST, kind: "tool", name, label, status, callItem: null, outputItem: null, live };
}

/** A streamed row as an entry, with the cost and the bodies of the ledger's entry where there is one. */
export function liveEntry(row: LiveRow, recorded: Entry | undefined, facts: RowFacts): Entry {
  const live: LiveMark = { row: row.id, revision: row.revision };
  if (row.kind === "note") return { ...NO_COST, kind: "note", note: row.note, isError: row.isError, live };
  if (row.kind === "tool") return toolEntry(row, recorded, live, facts);
  const { tokens, evidence, inContext } = recorded ?? NO_COST;
  const base = {
    tokens,
    evidence,
    inContext,
    item: recorded && "item" in recorded ? recorded.item : null,
    live,
  };
  const text = row.body.text ?? "";
  if (row.kind === "thinking") {
    if (facts.isStreaming) live.thought = text.slice(-THOUGHT_TAIL);
    return { ...base, kind: "thinking", label: row.label };
  }
  // One streamed answer can be recorded as several, and the others have entries of their own.
  if (recorded?.kind === "answer" && !recorded.isCut && !facts.isStreaming) return { ...recorded, live };
  return { ...base, kind: row.kind, text: text.slice(0, MESSAGE_LIMIT), isCut: text.length > MESSAGE_LIMIT };
}
