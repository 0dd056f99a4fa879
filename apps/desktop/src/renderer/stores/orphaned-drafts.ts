import { useEffect } from "react";
import { folderDraftId, moveDraft, useDraft } from "./drafts.ts";
import { useSessionList } from "./session-list.ts";

/** A driven session that leaves the list hands its draft to its transcript's session, or else to its folder. */
useSessionList.subscribe(({ summaries }, before) => {
  for (const { sessionId, transcriptId, cwd, driven } of before.summaries.values()) {
    if (!driven || summaries.has(sessionId)) continue;
    const watched = [...summaries.values()].find(
      (each) => each.transcriptId === transcriptId && !each.isSubagent,
    );
    moveDraft(sessionId, watched?.sessionId ?? folderDraftId(cwd ?? ""));
  }
});

/** Takes over a draft that waits in the session's folder. */
export function useFolderDraft(sessionId: string): void {
  const folder = useSessionList((list) => list.summaries.get(sessionId)?.cwd);
  const isWaiting = useDraft(folderDraftId(folder ?? "")) !== "";
  useEffect(() => {
    if (folder && isWaiting) moveDraft(folderDraftId(folder), sessionId);
  }, [folder, isWaiting, sessionId]);
}
