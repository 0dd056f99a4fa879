import { fullnessLevel } from "@brimful/core";
import type { ContextUsage } from "../usage/extract-context-usage.ts";
import "./ring.css";

const CIRCLE = { cx: 9, cy: 9, r: 7.5, pathLength: 100 };

/** Filled by the share of the window, and coloured by the way to compaction. */
export function Ring({ usage, size }: { usage: ContextUsage | null; size: number }) {
  const known = usage && usage.size > 0 ? usage : null;
  const level = known ? fullnessLevel(known) : "unknown";
  return (
    <svg
      className="ring"
      data-level={level}
      width={size}
      height={size}
      viewBox="0 0 18 18"
      aria-hidden="true"
    >
      <circle {...CIRCLE} className="ring-track" />
      {known && (
        <circle {...CIRCLE} stroke={`var(--level-${level})`} strokeDasharray={`${known.percentage} 100`} />
      )}
    </svg>
  );
}
