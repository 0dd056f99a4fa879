import type { TimelineMark } from "@brimful/core/timeline";
import { ArrowLeftRight, FoldVertical, Zap } from "lucide-react";

const ICONS = { compaction: FoldVertical, model: ArrowLeftRight, "cache-break": Zap };

export function MarkIcon({ type }: { type: TimelineMark["type"] }) {
  const Icon = ICONS[type];
  return <Icon className="mark-icon" data-type={type} size={13} />;
}
