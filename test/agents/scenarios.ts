import { join } from "node:path";
import type { ToolCall } from "../model-server/reply.ts";
import { setUpClaude } from "./claude.ts";
import { setUpCodex } from "./codex.ts";
import type { Launch } from "./launch.ts";
import { setUpPi } from "./pi.ts";
import type { Sandbox } from "./sandbox.ts";

/** One agent with one model, and how that pair reads a file, calls an MCP tool and uses a skill. */
export interface Scenario {
  name: string;
  /** The most that a category may differ from the server's count. o200k is not Claude's tokenizer. */
  tolerance: number;
  setUp(sandbox: Sandbox, modelUrl: string): Launch;
  read(project: string): ToolCall;
  lookUp: ToolCall;
  skill: { prompt: string; toolCalls?: ToolCall[] };
}

const GPT = 0.03;
const CLAUDE = 0.1;

const input = { query: "pears" };
const lookUp = { name: "mcp__orchard__lookup_tree", input };

const claude = (model?: string): Scenario => ({
  name: `Claude Code with ${model ?? "its default model"}`,
  tolerance: CLAUDE,
  setUp: (sandbox, url) => setUpClaude(sandbox, url, model ? { model } : {}),
  read: (project) => ({ name: "Read", input: { file_path: join(project, "harvest.txt") } }),
  lookUp,
  skill: { prompt: "Prune the pears.", toolCalls: [{ name: "Skill", input: { skill: "pruning" } }] },
});

const pi = (model: "claude-sonnet-4-6" | "gpt-5.5", tolerance: number): Scenario => ({
  name: `Pi with ${model}`,
  tolerance,
  setUp: (sandbox, url) => setUpPi(sandbox, url, { model, mode: "acp" }),
  read: () => ({ name: "read", input: { path: "harvest.txt" } }),
  lookUp,
  skill: { prompt: "/skill:pruning the pears" },
});

export const SCENARIOS: Scenario[] = [
  claude(),
  claude("claude-sonnet-4-5"),
  {
    name: "Codex with its default model",
    tolerance: GPT,
    setUp: (sandbox, url) => setUpCodex(sandbox, url),
    read: () => ({ name: "exec", code: 'text(await tools.exec_command({ cmd: "cat harvest.txt" }))' }),
    lookUp: { name: "exec", code: `text(await tools.${lookUp.name}(${JSON.stringify(input)}))` },
    skill: { prompt: "$pruning the pears" },
  },
  {
    name: "Codex with gpt-5.5",
    tolerance: GPT,
    setUp: (sandbox, url) => setUpCodex(sandbox, url, { model: "gpt-5.5" }),
    read: () => ({ name: "exec_command", input: { cmd: "cat harvest.txt" } }),
    lookUp: { name: "lookup_tree", namespace: "mcp__orchard", input },
    skill: { prompt: "$pruning the pears" },
  },
  pi("claude-sonnet-4-6", CLAUDE),
  pi("gpt-5.5", GPT),
];
