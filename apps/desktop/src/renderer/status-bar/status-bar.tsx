import { plainText } from "@brimful/core";
import { ContextMeter } from "../meter/context-meter.tsx";
import { useOpenSession } from "../session/open-sessions.ts";
import { useContextUsage } from "../usage/use-context-usage.ts";
import "./status-bar.css";

function formatCost({ amount, currency }: { amount: number; currency: string }): string {
  return currency === "USD" ? `$${amount.toFixed(2)}` : `${amount.toFixed(2)} ${currency}`;
}

export function StatusBar({ sessionId }: { sessionId: string }) {
  const { model, gitBranch } = useOpenSession(sessionId, (session) => session.status);
  const cost = useContextUsage(sessionId)?.cost;
  return (
    <footer className="status-bar">
      {model && (
        <span className="muted truncate" title="Model">
          {plainText(model)}
        </span>
      )}
      {gitBranch && (
        <span className="muted truncate" title="Git branch">
          {plainText(gitBranch)}
        </span>
      )}
      <div className="status-bar-end">
        {cost && (
          <span className="muted figure" title="Cost of this session">
            {formatCost(cost)}
          </span>
        )}
        <ContextMeter sessionId={sessionId} />
      </div>
    </footer>
  );
}
