import type { CountingPhase } from "@brimful/protocol";
import { CloudOff, CloudUpload } from "lucide-react";
import { useOpenSession } from "../stores/open-sessions.ts";

const UPLOADED = "This session is uploaded to a token-count API whenever it changes.";

const BADGES: Record<
  Exclude<CountingPhase, "off">,
  { label: string; hint: string; Icon: typeof CloudOff }
> = {
  counting: { label: "Counting…", hint: UPLOADED, Icon: CloudUpload },
  counted: { label: "Counting is on", hint: UPLOADED, Icon: CloudUpload },
  failed: { label: "Counting failed", hint: "Nothing more is uploaded until you try again.", Icon: CloudOff },
};

/** Counting uploads the conversation, so it shows on every tab. */
export function CountingBadge({ sessionId }: { sessionId: string }) {
  const phase = useOpenSession(sessionId, ({ status }) => status.counting ?? "off");
  if (phase === "off") return null;
  const { label, hint, Icon } = BADGES[phase];
  return (
    <span className="badge counting-badge" data-phase={phase} title={`${hint} The Context tab has more.`}>
      <Icon size={12} aria-hidden />
      {label}
    </span>
  );
}
