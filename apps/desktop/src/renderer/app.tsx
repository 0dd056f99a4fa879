import { Provider as TooltipProvider } from "@radix-ui/react-tooltip";
import { useConnection } from "./connection/connection-store.ts";
import { ConnectionScreen, ReconnectNotice } from "./connection/connection-views.tsx";
import { useOpenSessions } from "./session/open-sessions.ts";
import { SessionView } from "./session/session-view.tsx";
import { NoSessions } from "./session-list/no-sessions.tsx";
import { useSessionList } from "./session-list/session-list-store.ts";
import { Sidebar } from "./session-list/sidebar.tsx";
import { SettingsNotice } from "./settings/settings-notice.tsx";
import "./app.css";

export function App() {
  const phase = useConnection((state) => state.phase);
  const isListed = useSessionList((state) => state.isListed);
  const selectedId = useOpenSessions((state) => state.selectedId);

  if (!isListed || (phase !== "connected" && phase !== "reconnecting")) {
    return <ConnectionScreen phase={phase} />;
  }
  return (
    <TooltipProvider delayDuration={150}>
      <div className="app">
        <Sidebar />
        <main className="app-main">
          {phase === "reconnecting" && <ReconnectNotice />}
          <SettingsNotice />
          {selectedId === null ? <NoSessions /> : <SessionView key={selectedId} sessionId={selectedId} />}
        </main>
      </div>
    </TooltipProvider>
  );
}
