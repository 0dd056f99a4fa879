import type { SessionSummary } from "@brimful/protocol";
import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type RefObject, useCallback, useEffect, useMemo, useRef } from "react";
import { selectSession } from "../stores/open-sessions.ts";
import { indexAfterKey } from "../theme/arrow-keys.ts";
import { withHeadings } from "./list-rows.ts";
import { SessionRow } from "./session-row.tsx";
import { useNow } from "./use-now.ts";

const ROW_HEIGHTS = { heading: 34, session: 52 };
const ROW_ID = "session-row";

interface Props {
  scroller: RefObject<HTMLDivElement | null>;
  sessions: SessionSummary[];
  selectedId: string | null;
  isFiltered: boolean;
}

export function SessionList({ scroller, sessions, selectedId, isFiltered }: Props) {
  const now = useNow();
  const rows = useMemo(() => withHeadings(sessions, now), [sessions, now]);
  const selectedIndex = useMemo(() => rows.findIndex((row) => row.key === selectedId), [rows, selectedId]);

  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => ROW_HEIGHTS[rows[index]?.kind ?? "session"],
    // The selected row always exists, as the list names it to screen readers.
    rangeExtractor: useCallback(
      (range: Range) =>
        [...new Set([...defaultRangeExtractor(range), selectedIndex])]
          .filter((index) => index >= 0)
          .sort((a, b) => a - b),
      [selectedIndex],
    ),
    overscan: 6,
    paddingEnd: 8,
    scrollPaddingEnd: 8,
    scrollPaddingStart: ROW_HEIGHTS.heading,
  });

  // Search results start at their top. The whole list shows the open session once, as soon as it is listed.
  const shouldReveal = useRef(!isFiltered);
  useEffect(() => {
    if (!shouldReveal.current || selectedIndex < 0) return;
    shouldReveal.current = false;
    virtualizer.scrollToIndex(selectedIndex);
  }, [virtualizer, selectedIndex]);

  function moveSelection(event: KeyboardEvent) {
    const current = sessions.findIndex((summary) => summary.sessionId === selectedId);
    const next = sessions[indexAfterKey(event.key, current, sessions.length) ?? -1];
    if (!next) return;
    event.preventDefault();
    selectSession(next.sessionId);
    virtualizer.scrollToIndex(rows.findIndex((row) => row.key === next.sessionId));
  }

  return (
    <div
      ref={scroller}
      className="session-list"
      role="listbox"
      aria-label="Sessions"
      aria-activedescendant={selectedIndex < 0 ? undefined : `${ROW_ID}-${selectedIndex}`}
      tabIndex={0}
      onKeyDown={moveSelection}
    >
      <div style={{ position: "relative", height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ key, index, start, size }) => {
          const row = rows[index];
          const style = { height: size, transform: `translateY(${start}px)` };
          return row?.kind === "session" ? (
            // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list holds the focus and takes the keys
            <div
              key={key}
              id={`${ROW_ID}-${index}`}
              className="virtual-row session-row"
              style={style}
              role="option"
              aria-selected={index === selectedIndex}
              aria-posinset={row.position}
              aria-setsize={sessions.length}
              onClick={() => selectSession(row.key)}
            >
              <SessionRow summary={row.summary} now={now} />
            </div>
          ) : (
            <div key={key} className="virtual-row session-heading muted small" style={style} aria-hidden>
              {row?.key}
            </div>
          );
        })}
      </div>
    </div>
  );
}
