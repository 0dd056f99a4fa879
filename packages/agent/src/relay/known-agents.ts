import type { AgentName } from "@brimful/protocol";
import { AGENTS, type Agent } from "@brimful/transcripts";

/** Each matches the name that an agent's adapter gives in `initialize`. */
const ADAPTERS: Partial<Record<AgentName, RegExp>> = {
  "claude-code": /\bclaude\b/i,
  codex: /\bcodex\b/i,
  pi: /\bpi\b/i,
};

/** An agent whose transcript is named after its ACP session id. */
export function knownAgent(name: string | null): Agent | undefined {
  return AGENTS.find(({ id }) => ADAPTERS[id]?.test(name ?? ""));
}
