import { formatTokens, labelOf } from "@brimful/core";
import { describeCause, type TimelineMark } from "@brimful/core/timeline";
import { ArrowLeftRight, FoldVertical, Zap } from "lucide-react";
import { formatListPrice } from "../findings/findings-view.tsx";

export const MARK_KINDS = {
  compaction: { label: "Compaction", Icon: FoldVertical },
  model: { label: "Model switch", Icon: ArrowLeftRight },
  "cache-break": { label: "Cache break", Icon: Zap },
};

export function MarkIcon({ type }: { type: TimelineMark["type"] }) {
  const { Icon } = MARK_KINDS[type];
  return <Icon className="mark-icon" data-type={type} size={13} />;
}

export function describeMark(mark: TimelineMark): string {
  if (mark.type === "compaction") return `Compacted from ${formatTokens(mark.beforeTokens)}`;
  if (mark.type === "model") return `Switched to ${labelOf(mark.to ?? "another model")}`;
  const cost = mark.cost ? ` (${formatListPrice(mark.cost)})` : "";
  return `Paid again for ${formatTokens(mark.repaidTokens)}${cost}: ${describeCause(mark)}`;
}
