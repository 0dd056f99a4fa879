import type { Entry } from "@brimful/protocol";
import { Brain } from "lucide-react";
import { memo } from "react";
import { showContext } from "../navigation/navigation-store.ts";
import { Clipped } from "../theme/clipped.tsx";
import { BodyView } from "./body-view.tsx";
import { EntryCost } from "./entry-cost.tsx";
import { MessageEntry } from "./message-entry.tsx";

interface Props {
  sessionId: string;
  entry: Entry;
  index: number;
  tag: string | undefined;
  isOpen: boolean;
  onToggle: (index: number) => void;
}

const KIND_NAMES = { injected: "Injected", summary: "Summary" };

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

function FoldedLabel({ entry }: { entry: FoldedEntry }) {
  if (entry.kind === "thinking") {
    // GPT models head each thought with a line in bold.
    const label = entry.label.replaceAll("** **", " · ").replaceAll("**", "");
    return (
      <>
        <Brain className="fold-icon muted" size={13} role="img" aria-label="Thinking" aria-hidden={false} />
        <Clipped className="fold-label muted" text={label} />
      </>
    );
  }
  const isTool = entry.kind === "tool";
  const name = isTool ? entry.name : KIND_NAMES[entry.kind];
  return (
    <>
      <Clipped className="fold-name muted" text={name} />
      <Clipped
        className={`fold-label ${isTool ? "code" : "muted"}`}
        text={entry.label === name ? "" : entry.label}
      />
    </>
  );
}

function FoldedHeading({ entry, tag }: { entry: FoldedEntry; tag: string | undefined }) {
  return (
    <>
      <FoldedLabel entry={entry} />
      {entry.kind === "tool" && entry.status !== "done" && (
        <span className="fold-status small" data-status={entry.status}>
          {entry.status}
        </span>
      )}
      {tag && <span className="tag">{tag}</span>}
      <EntryCost entry={entry} />
    </>
  );
}

export const EntryView = memo(function EntryView({ sessionId, entry, index, tag, isOpen, onToggle }: Props) {
  if (entry.kind === "compaction") {
    return (
      <p className="compaction muted small">
        Context compacted{" "}
        <button type="button" className="link" onClick={() => showContext("compactions")}>
          What was dropped
        </button>
      </p>
    );
  }
  if ("text" in entry) {
    return (
      <MessageEntry sessionId={sessionId} entry={entry} isOpen={isOpen} onToggle={() => onToggle(index)} />
    );
  }
  return (
    <div className="fold" data-kind={entry.kind}>
      <button type="button" className="fold-heading" aria-expanded={isOpen} onClick={() => onToggle(index)}>
        <FoldedHeading entry={entry} tag={tag} />
      </button>
      {isOpen && <FoldedBodies sessionId={sessionId} entry={entry} />}
    </div>
  );
});
