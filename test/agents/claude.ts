import { join } from "node:path";
import { writeFiles } from "@brimful/sessions/testing";
import { agentsNode, installedScript } from "./installs.ts";
import type { Launch } from "./launch.ts";
import { mcpServerCommand, RULES, SUBAGENT, skillFiles } from "./project-files.ts";
import type { Sandbox } from "./sandbox.ts";

export interface ClaudeOptions {
  model?: string;
  /** Defers MCP and rarely used schemas until the model searches for them. */
  toolSearch?: boolean;
  /** Leaves its permission settings as they are after an install. */
  isStock?: boolean;
}

export function setUpClaude(sandbox: Sandbox, modelUrl: string, options: ClaudeOptions = {}): Launch {
  const config = join(sandbox.home, ".claude");
  writeFiles(sandbox.project, {
    "CLAUDE.md": RULES,
    ...skillFiles(".claude/skills"),
    ".claude/agents/surveyor.md": `---\nname: surveyor\ndescription: ${SUBAGENT.description}\n---\n\n${SUBAGENT.instructions}\n`,
  });
  // Left alone it runs in auto mode, which asks a model, not the client, to approve tool calls.
  if (!options.isStock)
    writeFiles(config, { "settings.json": JSON.stringify({ permissions: { defaultMode: "default" } }) });
  return {
    command: agentsNode(),
    args: [installedScript("claude-agent-acp")],
    cwd: sandbox.project,
    env: {
      ...sandbox.env,
      CLAUDE_CONFIG_DIR: config,
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: "dummy",
      ...(options.model && { ANTHROPIC_MODEL: options.model }),
      ENABLE_TOOL_SEARCH: String(options.toolSearch ?? false),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
    },
    transcripts: join(config, "projects"),
    mcpServers: [{ name: "orchard", ...mcpServerCommand(), env: [] }],
  };
}
