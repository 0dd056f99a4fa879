import { splitSlashCommand } from "@brimful/core/commands";
import { useMemo } from "react";
import { sessionCommands } from "../session/session-commands.ts";
import { Composer } from "./composer.tsx";

async function refuse(text: string): Promise<never> {
  const name = splitSlashCommand(text)?.name;
  const reason = name
    ? `There is no /${name} here.`
    : "Brimful only watches this session, so nothing was sent.";
  throw new Error(`${reason} Type / for the commands.`);
}

export function SessionComposer({ sessionId }: { sessionId: string }) {
  const commands = useMemo(() => sessionCommands(sessionId), [sessionId]);
  return (
    <Composer
      sessionId={sessionId}
      placeholder="A watched session takes only commands. Type /"
      commands={commands}
      onPrompt={refuse}
    />
  );
}
