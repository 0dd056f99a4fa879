import { plainText } from "@brimful/core";
import type { Entry } from "@brimful/protocol";
import { memo } from "react";
import { BodyView } from "./body-view.tsx";
import { EntryCost } from "./entry-cost.tsx";
import { MessageEntry } from "./message-entry.tsx";

interface Props {
  sessionId: string;
  entry: Entry;
  index: number;
  isOpen: boolean;
  onToggle: (index: number) => void;
}

const KIND_NAMES = { thinking: "Thinking", injected: "Injected", summary: "Summary" };

type FoldedEntry = Extract<Entry, { label: string }>;

function FoldedBodies({ sessionId, entry }: { sessionId: string; entry: FoldedEntry }) {
  if (entry.kind !== "tool") return <BodyView sessionId={sessionId} item={entry.item} />;
  return (
    <>
      {entry.callItem !== null && <BodyView sessionId={sessionId} item={entry.callItem} heading="Input" />}
      {entry.outputItem !== null && (
        <BodyView sessionId={sessionId} item={entry.outputItem} heading="Output" />
      )}
    </>
  );
}

function FoldedHeading({ entry }: { entry: FoldedEntry }) {
  const isTool = entry.kind === "tool";
  const name = isTool ? plainText(entry.name) : KIND_NAMES[entry.kind];
  const label = entry.label === name ? "" : plainText(entry.label);
  return (
    <>
      <span className="fold-name muted truncate">{name}</span>
      <span className={`fold-label truncate ${isTool ? "code" : "muted"}`}>{label}</span>
      {isTool && entry.status !== "done" && (
        <span className="fold-status small" data-status={entry.status}>
          {entry.status}
        </span>
      )}
      <EntryCost entry={entry} />
    </>
  );
}

export const EntryView = memo(function EntryView({ sessionId, entry, index, isOpen, onToggle }: Props) {
  if (entry.kind === "compaction") {
    return <p className="compaction muted small">Context compacted</p>;
  }
  if ("text" in entry) {
    return (
      <MessageEntry sessionId={sessionId} entry={entry} isOpen={isOpen} onToggle={() => onToggle(index)} />
    );
  }
  return (
    <div className="fold" data-kind={entry.kind}>
      <button type="button" className="fold-heading" aria-expanded={isOpen} onClick={() => onToggle(index)}>
        <FoldedHeading entry={entry} />
      </button>
      {isOpen && <FoldedBodies sessionId={sessionId} entry={entry} />}
    </div>
  );
});
