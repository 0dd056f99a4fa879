import type { Agent } from "../agent.ts";
import { AGENTS } from "../agents/index.ts";
import type { JsonObject } from "../json.ts";

export function agentOf(records: readonly JsonObject[]): Agent {
  for (const record of records) {
    const agent = AGENTS.find((each) => each.recognises(record));
    if (agent) return agent;
  }
  throw new Error("No agent writes any of these records.");
}
