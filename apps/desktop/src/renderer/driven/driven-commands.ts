import type { DrivenState } from "@brimful/protocol";
import type { Command } from "../composer/commands.ts";
import { focusComposer, moveDraft, setReply } from "../composer/drafts.ts";
import { ask } from "../connection/connection-store.ts";
import { selectSession, useOpenSessions } from "../session/open-sessions.ts";
import { sessionCommands } from "../session/session-commands.ts";
import { useSessionList } from "../session-list/session-list-store.ts";

function cdCommand(sessionId: string, description = ""): Command {
  return {
    name: "cd",
    description,
    complete: async (typed) => (await ask("_brimful/complete_folder", { sessionId, typed })).completions,
    async run(argument) {
      const isWorking = useSessionList.getState().summaries.get(sessionId)?.isWorking;
      setReply(sessionId, { level: "info", text: isWorking ? "Moving when the turn has ended…" : "Moving…" });
      const { sessionId: nextId, ...reply } = await ask("_brimful/cd", { sessionId, argument });
      if (nextId === sessionId) return reply;
      moveDraft(sessionId, nextId);
      setReply(nextId, reply);
      // The user may have gone to another session during the wait.
      if (useOpenSessions.getState().selectedId !== sessionId) return null;
      selectSession(nextId);
      focusComposer(nextId);
      return null;
    },
  };
}

/** Brimful's commands, then those of the agent's that have another name. */
export function drivenCommands(sessionId: string, offered: DrivenState["commands"]): Command[] {
  const cd = cdCommand(sessionId, offered.find(({ name }) => name === "cd")?.description);
  const own = [...sessionCommands(sessionId), cd];
  const isTaken = (name: string) => own.some((command) => command.name === name.toLowerCase());
  const others = new Map(offered.filter(({ name }) => !isTaken(name)).map((each) => [each.name, each]));
  return [...own, ...others.values()];
}
