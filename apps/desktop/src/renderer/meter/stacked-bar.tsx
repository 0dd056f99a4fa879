import type { ContextUsage } from "../usage/extract-context-usage.ts";
import { barSegments, type Segment, segmentBackground } from "./segments.ts";
import "./stacked-bar.css";

interface Props {
  usage: ContextUsage;
  highlighted?: Segment | null;
  onPoint?: (segment: Segment | null) => void;
}

export function StackedBar({ usage, highlighted, onPoint }: Props) {
  const segments = barSegments(usage);
  const isDimming = segments.some(({ segment }) => segment === highlighted);
  return (
    <div
      className="bar"
      role="img"
      aria-label="The window, by category"
      onPointerLeave={() => onPoint?.(null)}
    >
      {segments.map(({ segment, tokens }) => (
        <div
          key={segment}
          data-segment={segment}
          data-dimmed={isDimming && segment !== highlighted}
          style={{ flexGrow: tokens, background: segmentBackground(segment) }}
          onPointerEnter={() => onPoint?.(segment)}
        />
      ))}
      {usage.size > 0 && usage.used > usage.size && (
        <span className="bar-overflow" style={{ left: `${(usage.size / usage.used) * 100}%` }} />
      )}
    </div>
  );
}
