import type { Remedies } from "@brimful/core";
import { compactWithNote, KEEP_CONTEXT_SMALL } from "../../remedies.ts";

export const remedies: Remedies = {
  "unused-mcp": "Disable a server in /mcp, or remove it with `claude mcp remove NAME`.",
  "unused-skills":
    'Set a skill to "user-invocable-only" under skillOverrides in settings.json; /NAME still runs it. Disable an unused plugin in /plugin.',
  "duplicate-read": `${compactWithNote("the copies")} Ask Claude to use what it has already read.`,
  "stale-read": `${compactWithNote("the old text")} Use /clear between unrelated tasks.`,
  "large-output": `${compactWithNote("it")} Next time, ask for a range or a filter, or have a subagent do the reading.`,
  "large-rules":
    "Move what few tasks need into a skill, or into a file in .claude/rules/ with `paths` in its frontmatter.",
  "cache-break": KEEP_CONTEXT_SMALL,
  longCache: 'Setting promptCacheTtl to "1h" keeps the cache for an hour, at a higher price to write.',
};
