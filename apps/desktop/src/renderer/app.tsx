import { Provider as TooltipProvider } from "@radix-ui/react-tooltip";
import { Board, CompactBoard } from "./board/board.tsx";
import { BoardLink } from "./board/board-link.tsx";
import { useConnection } from "./connection/connection-store.ts";
import { ConnectionScreen, ReconnectNotice } from "./connection/connection-views.tsx";
import { useNavigation } from "./navigation/navigation-store.ts";
import { useOpenSessions } from "./session/open-sessions.ts";
import { SessionView } from "./session/session-view.tsx";
import { NoSessions } from "./session-list/no-sessions.tsx";
import { useSessionList } from "./session-list/session-list-store.ts";
import { Sidebar } from "./session-list/sidebar.tsx";
import { SettingsNotice } from "./settings/settings-notice.tsx";
import "./app.css";

function Screen() {
  const screen = useNavigation((state) => state.screen);
  const selectedId = useOpenSessions((state) => state.selectedId);
  if (screen === "compact") return <CompactBoard />;
  if (screen === "board") return <Board />;
  return selectedId === null ? <NoSessions /> : <SessionView key={selectedId} sessionId={selectedId} />;
}

export function App() {
  const phase = useConnection((state) => state.phase);
  const isListed = useSessionList((state) => state.isListed);
  const screen = useNavigation((state) => state.screen);

  if (!isListed || (phase !== "connected" && phase !== "reconnecting")) {
    return <ConnectionScreen phase={phase} />;
  }
  return (
    <TooltipProvider delayDuration={150}>
      <div className="app" data-screen={screen}>
        {screen !== "compact" && (
          <Sidebar>
            <BoardLink />
          </Sidebar>
        )}
        <main className="app-main">
          {phase === "reconnecting" && <ReconnectNotice />}
          <SettingsNotice />
          <Screen />
        </main>
      </div>
    </TooltipProvider>
  );
}
