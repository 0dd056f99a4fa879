import type { AgentName, FindingKind } from "@brimful/protocol";

/** No agent can take one item out, so what is held stays until a compaction. */
const compact = (what: string) => `Run /compact with a note of what matters, to drop ${what}.`;

const SMALLER =
  "A smaller context makes each break cheaper: run /compact, above all before a pause or a change of model.";

const REMEDIES: Record<FindingKind, Record<Exclude<AgentName, "acp">, string>> = {
  "unused-mcp": {
    "claude-code": "Disable a server in /mcp, or remove it with `claude mcp remove NAME`.",
    codex: "Set `enabled = false` under [mcp_servers.NAME] in config.toml, and start Codex again.",
    pi: "Disable a server in /mcp, or change its exposure there from direct to deferred.",
  },
  "unused-skills": {
    "claude-code":
      'Set a skill to "user-invocable-only" under skillOverrides in settings.json; /NAME still runs it. Disable an unused plugin in /plugin.',
    codex:
      "Add a [[skills.config]] entry with the skill's `name` and `enabled = false` to config.toml, and start Codex again.",
    pi: "Add `disable-model-invocation: true` to a skill's frontmatter and run /reload; /skill:NAME still runs it.",
  },
  "duplicate-read": {
    "claude-code": `${compact("the copies")} Ask Claude to use what it has already read.`,
    codex: "Run /compact to drop the copies. Ask Codex to use what it has already read.",
    pi: `${compact("the copies")} Ask the model to use what it has already read.`,
  },
  "stale-read": {
    "claude-code": `${compact("the old text")} Use /clear between unrelated tasks.`,
    codex: "Run /compact to drop the old text. Use /new between unrelated tasks.",
    pi: `${compact("the old text")} Use /new between unrelated tasks.`,
  },
  "large-output": {
    "claude-code": `${compact("it")} Next time, ask for a range or a filter, or have a subagent do the reading.`,
    codex: "Run /compact to drop it. To cap every output, set `tool_output_token_limit` in config.toml.",
    pi: "Go back to before it with /tree, or run /compact. Next time, ask for a range or a filter.",
  },
  "large-rules": {
    "claude-code":
      "Move what few tasks need into a skill, or into a file in .claude/rules/ with `paths` in its frontmatter.",
    codex: "Move what few tasks need into a skill, or into the AGENTS.md of the folder that it is about.",
    pi: "Move what few tasks need into a skill, and run /reload.",
  },
  "cache-break": {
    "claude-code": `${SMALLER} Setting promptCacheTtl to "1h" keeps the cache for an hour, at a higher price to write.`,
    codex: SMALLER,
    pi: `${SMALLER} PI_CACHE_RETENTION=long asks for a cache that lasts longer.`,
  },
};

export function remedyFor(kind: FindingKind, agent: AgentName): string {
  return agent === "acp" ? "See the agent's own documentation." : REMEDIES[kind][agent];
}
