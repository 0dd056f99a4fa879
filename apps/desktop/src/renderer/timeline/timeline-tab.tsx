import { counted, plainText } from "@brimful/core";
import type { TimelineChart } from "@brimful/core/answers";
import { describeForecast } from "@brimful/core/timeline";
import { ChartArea } from "lucide-react";
import { useState } from "react";
import { ask } from "../connection/connection-store.ts";
import { ViewTitle } from "../context/view-title.tsx";
import { showRequest, useNavigation } from "../navigation/navigation-store.ts";
import { useSessionAnswer } from "../session/use-session-answer.ts";
import { Notice, Placeholder } from "../theme/message.tsx";
import { BreakdownThen } from "./breakdown-then.tsx";
import { Chart } from "./chart.tsx";
import { AddedByRequest, LargestSteps } from "./request-cards.tsx";
import "./timeline.css";

function Timeline({ sessionId, chart }: { sessionId: string; chart: TimelineChart }) {
  const { sizes, forecast, compactsAt, windowTokens } = chart;
  const chosen = useNavigation((state) => state.request);
  const [pointed, setPointed] = useState<number | null>(null);
  // A rewind takes requests away.
  const selected = chosen !== null && chosen <= sizes.length ? chosen : null;
  const current = Math.min(pointed ?? selected ?? sizes.length, sizes.length);
  const left = describeForecast(forecast);
  const facts =
    left === null ? [] : [`${left} until ${compactsAt === null ? "the window is full" : "compaction"}`];
  return (
    <div className="scroller timeline">
      <ViewTitle title={counted(sizes.length, "request")} facts={facts} />
      <Chart
        chart={chart}
        current={current}
        isPointing={pointed !== null}
        selected={selected}
        onPoint={setPointed}
        onSelect={showRequest}
      />
      <div className="timeline-cards">
        <AddedByRequest sessionId={sessionId} chart={chart} request={current} />
        {selected === null ? (
          <LargestSteps sessionId={sessionId} chart={chart} />
        ) : (
          <BreakdownThen
            sessionId={sessionId}
            request={selected}
            version={`${sizes[selected - 1]} ${windowTokens}`}
          />
        )}
      </div>
    </div>
  );
}

export function TimelineTab({ sessionId }: { sessionId: string }) {
  const { value: chart, failure } = useSessionAnswer(sessionId, "timeline", () =>
    ask("_brimful/timeline", { sessionId }),
  );
  if (!chart) return failure && <Notice tone="warning">This cannot be shown: {plainText(failure)}</Notice>;
  if (chart.sizes.length > 0) return <Timeline sessionId={sessionId} chart={chart} />;
  return (
    <Placeholder icon={ChartArea} title="No request has been recorded yet">
      <p>Each one appears here with what it added.</p>
    </Placeholder>
  );
}
