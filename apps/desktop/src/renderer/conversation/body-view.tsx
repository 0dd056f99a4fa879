import { formatExactTokens, plainText } from "@brimful/core";
import type { Body } from "@brimful/protocol";
import { useMemo } from "react";
import { ask } from "../connection/connection-store.ts";
import { useAnswer } from "../connection/use-answer.ts";
import { useOpenSession } from "../session/open-sessions.ts";

function describeBody({ text, characters }: Body): string | null {
  if (text === null) return "The agent did not record this text.";
  if (text === "") return "Empty.";
  if (characters <= text.length) return null;
  return `The first ${formatExactTokens(text.length)} of ${formatExactTokens(characters)} characters.`;
}

export function BodyView({
  sessionId,
  item,
  heading,
}: {
  sessionId: string;
  item: number;
  heading?: string;
}) {
  // An item's number names another body once the file has been replaced.
  const version = useOpenSession(sessionId, ({ status, version }) =>
    status.phase.name === "loading" ? null : version,
  );
  const { value: body, failure } = useAnswer(() => ask("_brimful/body", { sessionId, item }), version);
  const text = useMemo(() => plainText(body?.text ?? ""), [body?.text]);
  const note = body ? describeBody(body) : failure && `This could not be read: ${failure}`;
  return (
    <div className="body">
      {heading && <p className="muted small">{heading}</p>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: text that scrolls must be reachable by keyboard */}
      {text && <pre tabIndex={0}>{text}</pre>}
      {note && <p className="muted small">{note}</p>}
    </div>
  );
}
