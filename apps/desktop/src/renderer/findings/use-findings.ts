import { useMemo } from "react";
import { ask } from "../connection/connection-store.ts";
import { useSessionAnswer } from "../session/use-session-answer.ts";

/** The top finding, and by item the tags that findings put on the conversation. */
export function useFindings(sessionId: string, isWanted: boolean) {
  const { value } = useSessionAnswer(sessionId, isWanted ? "findings" : null, () =>
    ask("_brimful/findings", { sessionId }),
  );
  return useMemo(() => ({ top: value?.top ?? null, tags: new Map(value?.tags) }), [value]);
}
