import { useMemo } from "react";
import { useSessionList } from "../session-list/session-list-store.ts";
import { useNow } from "../session-list/use-now.ts";
import { activeBoard } from "./active-board.ts";

export function useBoard() {
  const summaries = useSessionList((state) => state.summaries);
  const now = useNow();
  return { now, entries: useMemo(() => activeBoard(summaries, now), [summaries, now]) };
}
