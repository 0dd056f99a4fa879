import { plainText } from "@brimful/core";
import type { Alert } from "@brimful/protocol";
import { useNavigation } from "../stores/navigation.ts";
import { selectSession } from "../stores/open-sessions.ts";

/** The compact view leaves this to the window that opened it. */
export function showAlert({ sessionId, title, body }: Alert): void {
  if (useNavigation.getState().screen === "compact" || globalThis.Notification?.permission !== "granted")
    return;
  // With the tag, two tabs of the page raise one notification between them.
  new Notification(plainText(title), { body, tag: `${sessionId} ${body}` }).onclick = () => {
    focus();
    selectSession(sessionId);
  };
}
