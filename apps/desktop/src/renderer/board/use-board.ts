import { useMemo } from "react";
import { useNow } from "../session-list/relative-time.ts";
import { useSessionList } from "../session-list/session-list-store.ts";
import { activeBoard } from "./active-board.ts";

export function useBoard() {
  const summaries = useSessionList((state) => state.summaries);
  const now = useNow();
  return { now, entries: useMemo(() => activeBoard(summaries, now), [summaries, now]) };
}
