import type { AgentName } from "@brimful/protocol";
import { AGENTS, type Agent } from "@brimful/transcripts";

/** An agent whose transcript is named after its ACP session id. */
export interface KnownAgent {
  /** Matches the name that its adapter gives in `initialize`. */
  name: RegExp;
  format: Agent;
  /** How many folders deep a top-level session lies. */
  depth: number;
}

const ADAPTERS: Partial<Record<AgentName, Omit<KnownAgent, "format">>> = {
  "claude-code": { name: /\bclaude\b/i, depth: 1 },
  codex: { name: /\bcodex\b/i, depth: 3 },
  pi: { name: /\bpi\b/i, depth: 1 },
};

export const KNOWN_AGENTS: readonly KnownAgent[] = AGENTS.flatMap((format) => {
  const adapter = ADAPTERS[format.id];
  return adapter ? { ...adapter, format } : [];
});

export function knownAgent(name: string | null): KnownAgent | undefined {
  return KNOWN_AGENTS.find((agent) => agent.name.test(name ?? ""));
}
