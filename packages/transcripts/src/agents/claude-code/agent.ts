import type { Agent } from "../../agent.ts";
import { blocksOf } from "./blocks.ts";
import { dialect, TOOLS } from "./dialect.ts";
import { limitHints } from "./limits.ts";
import { proposalOf } from "./proposal.ts";
import { createReader, folderOf, INHERITANCE } from "./reader.ts";
import { remedies } from "./remedies.ts";
import { store } from "./store.ts";

export const claudeCode: Agent = {
  id: "claude-code",
  label: "Claude Code",
  remedies,
  tools: TOOLS,
  dialect,
  store,
  recognises: (record) =>
    typeof record.type === "string" &&
    (typeof record.sessionId === "string" ||
      record.type === INHERITANCE ||
      (typeof record.uuid === "string" && "parentUuid" in record)),
  createReader,
  blocksOf,
  proposalOf,
  folderOf,
  limitHints,
};
