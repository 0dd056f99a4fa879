import { join } from "node:path";
import type { Agent } from "../../agent.ts";
import { blocksOf } from "./blocks.ts";
import { dialect, TOOLS } from "./dialect.ts";
import { configFolder, limitHints } from "./limits.ts";
import { proposalOf } from "./proposal.ts";
import { createReader, folderOf } from "./reader.ts";
import { remedies } from "./remedies.ts";

export const claudeCode: Agent = {
  id: "claude-code",
  label: "Claude Code",
  remedies,
  tools: TOOLS,
  dialect,
  folders: (env) => [join(configFolder(env), "projects")],
  // <project>/<session>/subagents/agent-*.jsonl, and a workflow's agents two folders further down
  depth: 5,
  recognises: (record) =>
    typeof record.type === "string" &&
    (typeof record.sessionId === "string" || (typeof record.uuid === "string" && "parentUuid" in record)),
  createReader,
  blocksOf,
  proposalOf,
  folderOf,
  limitHints,
};
