import { join } from "node:path";
import type { Agent } from "../../agent.ts";
import { agentFolder } from "../../agent-settings.ts";
import { blocksOf } from "./blocks.ts";
import { dialect, TOOLS } from "./dialect.ts";
import { limitHints, piFolder } from "./limits.ts";
import { createReader } from "./reader.ts";
import { remedies } from "./remedies.ts";

export const pi: Agent = {
  id: "pi",
  label: "Pi",
  remedies,
  tools: TOOLS,
  dialect,
  asksForLongCache: (env) => env.PI_CACHE_RETENTION === "long",
  folders: (env) => [
    join(piFolder(env), "sessions"),
    ...(env.PI_CODING_AGENT_SESSION_DIR ? [agentFolder(env, "PI_CODING_AGENT_SESSION_DIR", "")] : []),
  ],
  // --<cwd>--/<time>_<id>.jsonl
  depth: 1,
  recognises: (record) =>
    (record.type === "session" && typeof record.id === "string" && "cwd" in record) ||
    (record.type === "message" && "parentId" in record),
  createReader,
  blocksOf,
  limitHints,
};
