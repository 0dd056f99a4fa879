import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "@brimful/sessions/testing";
import { agentsNode, installedScript } from "./installs.ts";
import type { Launch } from "./launch.ts";
import { mcpServerCommand, RULES, skillFiles } from "./project-files.ts";
import type { Sandbox } from "./sandbox.ts";

const MODELS = {
  "claude-sonnet-4-6": { provider: "mock-anthropic", api: "anthropic-messages", path: "" },
  "gpt-5.5": { provider: "mock-openai", api: "openai-responses", path: "/v1" },
};

export interface PiOptions {
  model?: keyof typeof MODELS;
  /** `rpc` by default. `terminal` is Pi's own interface, to run under tmux. */
  mode?: "rpc" | "acp" | "terminal";
  /** Paths of extension files. */
  extensions?: string[];
}

function providers(modelUrl: string) {
  return Object.fromEntries(
    Object.entries(MODELS).map(([id, { provider, api, path }]) => {
      const models = [{ id, reasoning: true, contextWindow: 200_000, maxTokens: 8192 }];
      return [provider, { baseUrl: modelUrl + path, api, apiKey: "dummy", models }];
    }),
  );
}

export function setUpPi(sandbox: Sandbox, modelUrl: string, options: PiOptions = {}): Launch {
  const { model = "claude-sonnet-4-6", mode = "rpc", extensions = [] } = options;
  const config = join(sandbox.home, ".pi/agent");
  writeFiles(sandbox.project, { "AGENTS.md": RULES, ...skillFiles(".pi/skills") });
  writeFiles(config, {
    "models.json": JSON.stringify({ providers: providers(modelUrl) }),
    "mcp.json": JSON.stringify({ mcpServers: { orchard: { ...mcpServerCommand(), exposure: "direct" } } }),
    "settings.json": JSON.stringify({
      defaultProvider: MODELS[model].provider,
      defaultModel: model,
      defaultProjectTrust: "always",
      quietStartup: true,
      cacheWarming: "off",
      // Small, so that even a short session has something to compact.
      compaction: { keepRecentTokens: 50 },
      extensions,
    }),
  });
  // pi-acp starts whichever `pi` is on the PATH.
  const pi = installedScript("pi");
  rmSync(join(sandbox.bin, "pi"), { force: true });
  symlinkSync(pi, join(sandbox.bin, "pi"));
  return {
    command: agentsNode(),
    args: { rpc: [pi, "--mode", "rpc"], acp: [installedScript("pi-acp")], terminal: [pi] }[mode],
    cwd: sandbox.project,
    env: { ...sandbox.env, PI_CODING_AGENT_DIR: config, PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1" },
    transcripts: join(config, "sessions"),
    mcpServers: [],
  };
}
