import type { Remedies } from "@brimful/core";
import { KEEP_CONTEXT_SMALL } from "../../remedies.ts";

export const remedies: Remedies = {
  "unused-mcp": "Set `enabled = false` under [mcp_servers.NAME] in config.toml, and start Codex again.",
  "unused-skills":
    "Add a [[skills.config]] entry with the skill's `name` and `enabled = false` to config.toml, and start Codex again.",
  "duplicate-read": "Run /compact to drop the copies. Ask Codex to use what it has already read.",
  "stale-read": "Run /compact to drop the old text. Use /new between unrelated tasks.",
  "large-output":
    "Run /compact to drop it. To cap every output, set `tool_output_token_limit` in config.toml.",
  "large-rules":
    "Move what few tasks need into a skill, or into the AGENTS.md of the folder that it is about.",
  "cache-break": KEEP_CONTEXT_SMALL,
};
