import { ask } from "../stores/connection.ts";
import { showContext, showEntry, showRequest } from "../stores/navigation.ts";

/** Where a row leads. An item with no entry in the conversation, such as a skill, is searched for. */
export type Target =
  { item: number; query?: string } | { command: string; query?: string } | { request: number };

export async function goTo(sessionId: string, target: Target): Promise<void> {
  if ("command" in target) return showContext(target.command, target.query);
  if ("request" in target) return showRequest(target.request);
  // A lost connection has a notice of its own.
  const found = await ask("_brimful/locate", { sessionId, item: target.item }).catch(() => null);
  if (found?.index === null) showContext("all", target.query);
  else if (found) showEntry(found.index);
}
