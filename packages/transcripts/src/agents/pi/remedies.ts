import type { Remedies } from "@brimful/core";
import { compactWithNote, KEEP_CONTEXT_SMALL } from "../../remedies.ts";

export const remedies: Remedies = {
  "unused-mcp": "Disable a server in /mcp, or change its exposure there from direct to deferred.",
  "unused-skills":
    "Add `disable-model-invocation: true` to a skill's frontmatter and run /reload; /skill:NAME still runs it.",
  "duplicate-read": `${compactWithNote("the copies")} Ask the model to use what it has already read.`,
  "stale-read": `${compactWithNote("the old text")} Use /new between unrelated tasks.`,
  "large-output": "Go back to before it with /tree, or run /compact. Next time, ask for a range or a filter.",
  "large-rules": "Move what few tasks need into a skill, and run /reload.",
  "cache-break": KEEP_CONTEXT_SMALL,
  longCache: "PI_CACHE_RETENTION=long asks for a cache that lasts longer.",
};
