import { join } from "node:path";
import { writeFiles } from "@brimful/sessions/testing";
import { agentsNode, installedScript } from "./installs.ts";
import type { Launch } from "./launch.ts";
import { mcpServerCommand, RULES, SUBAGENT, skillFiles } from "./project-files.ts";
import type { Sandbox } from "./sandbox.ts";

export interface CodexOptions {
  /** The default model calls tools through the custom tool `exec`; `gpt-5.5` uses function calls. */
  model?: string;
  /** Leaves its permission settings as they are after an install. */
  isStock?: boolean;
}

function configToml(modelUrl: string, { model }: CodexOptions): string {
  return `${model ? `model = "${model}"` : ""}
model_provider = "mock"
check_for_update_on_startup = false
[model_providers.mock]
name = "mock"
base_url = "${modelUrl}/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"
[analytics]
enabled = false
[feedback]
enabled = false
[features]
plugins = false
remote_plugin = false
apps = false
daemon_auto_start = false
daemon_updates = false
`;
}

export function setUpCodex(sandbox: Sandbox, modelUrl: string, options: CodexOptions = {}): Launch {
  const config = join(sandbox.home, ".codex");
  writeFiles(sandbox.project, { "AGENTS.md": RULES, ...skillFiles(".agents/skills") });
  writeFiles(config, {
    "config.toml": configToml(modelUrl, options),
    "agents/surveyor.toml": `name = "surveyor"
description = ${JSON.stringify(SUBAGENT.description)}
developer_instructions = ${JSON.stringify(SUBAGENT.instructions)}
`,
  });
  return {
    command: agentsNode(),
    args: [installedScript("codex-acp")],
    cwd: sandbox.project,
    env: {
      ...sandbox.env,
      CODEX_HOME: config,
      MOCK_API_KEY: "dummy",
      NO_BROWSER: "1",
      ...(!options.isStock && { INITIAL_AGENT_MODE: "read-only" }),
    },
    transcripts: join(config, "sessions"),
    mcpServers: [{ name: "orchard", ...mcpServerCommand(), env: [] }],
  };
}
