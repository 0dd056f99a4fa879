import * as Popover from "@radix-ui/react-popover";
import * as Tooltip from "@radix-ui/react-tooltip";
import { useRef, useState } from "react";
import { ask } from "../connection/connection-store.ts";
import { useAnswer } from "../connection/use-answer.ts";
import { showContext } from "../navigation/navigation-store.ts";
import { useOpenSession } from "../session/open-sessions.ts";
import { useContextUsage, useUsageSources } from "../usage/use-context-usage.ts";
import { ContextPanel } from "./context-panel.tsx";
import type { Expansion } from "./legend-lines.ts";
import { Ring } from "./ring.tsx";
import { describeUsage } from "./usage-words.ts";
import "./context-meter.css";

const PLACEMENT = { side: "top", align: "end", sideOffset: 12, collisionPadding: 12 } as const;

export function ContextMeter({ sessionId }: { sessionId: string }) {
  const usage = useContextUsage(sessionId);
  const sources = useUsageSources(sessionId);
  const version = useOpenSession(sessionId, (session) => session.version);
  const [isOpen, setOpen] = useState(false);
  const [isHinting, setHinting] = useState(false);
  // The report and the open rows are kept here, so that the popover reopens as it was left.
  const [expansion, setExpansion] = useState<Expansion>(new Map());
  const answer = useAnswer(() => ask("_brimful/report", { sessionId }), isOpen ? version : null);
  const content = useRef<HTMLDivElement>(null);
  if (!usage) return null;

  const words = describeUsage(usage, sources);
  const isAssumed = usage.size > 0 && sources.windowSource === "assumed";
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Tooltip.Root open={isHinting && !isOpen} onOpenChange={(next) => setHinting(next && !isOpen)}>
        <Tooltip.Trigger asChild>
          <Popover.Trigger className="meter" aria-label={`Context usage: ${words.short}, ${words.fullness}`}>
            <Ring usage={usage} size={16} />
            <span className="figure">{words.short}</span>
          </Popover.Trigger>
        </Tooltip.Trigger>
        <Tooltip.Content className="floating meter-tooltip" {...PLACEMENT}>
          <div className="figure">
            {words.exact} · {words.fullness}
          </div>
          <div className="muted small">
            {words.room}
            {isAssumed && " · window assumed"}
          </div>
        </Tooltip.Content>
      </Tooltip.Root>
      <Popover.Portal>
        <Popover.Content
          ref={content}
          className="floating meter-popover"
          aria-label="Context"
          {...PLACEMENT}
          onOpenAutoFocus={(event) => {
            // Focus on the first row would highlight it, and dim the rest of the bar.
            event.preventDefault();
            content.current?.focus();
          }}
        >
          <ContextPanel
            sessionId={sessionId}
            usage={usage}
            sources={sources}
            report={answer.value?.report ?? null}
            expansion={expansion}
            onExpansionChange={setExpansion}
            onShowContext={(command) => {
              setOpen(false);
              showContext(command);
            }}
          />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
