import { SquareTerminal } from "lucide-react";
import { Placeholder } from "../theme/message.tsx";

export function NoSessions() {
  return (
    <Placeholder icon={SquareTerminal} title="No sessions yet" level={1}>
      <p>Start Claude Code, Codex or Pi in a terminal, and its session appears here.</p>
      <p>
        To open a transcript from elsewhere, run <code>brimful FILE</code>.
      </p>
    </Placeholder>
  );
}
