import { plainText } from "@brimful/core";
import type { SessionSummary } from "@brimful/protocol";
import { describeUsage } from "../meter/usage-words.ts";
import { useNavigation } from "../navigation/navigation-store.ts";
import { selectSession } from "../session/open-sessions.ts";
import { useSessionList } from "../session-list/session-list-store.ts";
import { useSettings } from "../settings/settings-store.ts";
import { extractContextUsage } from "../usage/extract-context-usage.ts";
import { aggregateEvent } from "../usage/session-events.ts";
import { createNearingTest } from "./near-compaction.ts";

function notify({ sessionId, agentLabel, title, usage: update }: SessionSummary): void {
  const usage = extractContextUsage([aggregateEvent(update)]);
  const isWanted = useSettings.getState().settings?.notifiesNearCompaction;
  if (!usage || !isWanted || globalThis.Notification?.permission !== "granted") return;
  const { fullness, room } = describeUsage(usage, { isOutdated: false });
  const body = `${agentLabel} · ${fullness} · ${room}`;
  // With the tag, two tabs of the page raise one notification between them.
  new Notification(plainText(title), { body, tag: `${sessionId} ${usage.used}` }).onclick = () => {
    focus();
    selectSession(sessionId);
  };
}

/** The compact view leaves this to the window that opened it. */
export function notifyNearCompaction(): void {
  if (useNavigation.getState().screen === "compact") return;
  const isNearing = createNearingTest();
  useSessionList.subscribe(({ summaries }, before) => {
    for (const [sessionId, summary] of summaries) {
      if (summary !== before.summaries.get(sessionId) && isNearing(summary, Date.now())) notify(summary);
    }
  });
}
