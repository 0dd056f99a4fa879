import { type AgentFormat, Transcript } from "@brimful/transcripts";

/** An agent whose transcript is named after its ACP session id. */
export interface KnownAgent {
  /** Matches the name that its adapter gives in `initialize`. */
  name: RegExp;
  format: AgentFormat;
  /** How many folders deep a top-level session lies. */
  depth: number;
}

function formatThatWrites(record: Record<string, unknown>): AgentFormat {
  const transcript = new Transcript();
  transcript.read(record);
  return transcript.format as AgentFormat;
}

export const KNOWN_AGENTS: readonly KnownAgent[] = [
  { name: /\bclaude\b/i, format: formatThatWrites({ type: "summary", sessionId: "" }), depth: 1 },
  { name: /\bcodex\b/i, format: formatThatWrites({ type: "event_msg", payload: {} }), depth: 3 },
  { name: /\bpi\b/i, format: formatThatWrites({ type: "session", id: "", cwd: "" }), depth: 1 },
];

export function knownAgent(name: string | null): KnownAgent | undefined {
  return KNOWN_AGENTS.find((agent) => agent.name.test(name ?? ""));
}
