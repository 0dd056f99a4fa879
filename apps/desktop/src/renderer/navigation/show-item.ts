import { ask } from "../connection/connection-store.ts";
import { showEntry } from "./navigation-store.ts";

/** Goes to the item's entry in the conversation. A lost connection has a notice of its own. */
export async function showItem(sessionId: string, item: number): Promise<void> {
  const found = await ask("_brimful/locate", { sessionId, item }).catch(() => null);
  if (found && found.index !== null) showEntry(found.index);
}
