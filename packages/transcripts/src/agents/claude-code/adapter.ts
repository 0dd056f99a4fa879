import type { Adapter, Preset } from "../../adapter.ts";
import { objectOf } from "../../json.ts";

const preset: Preset = {
  programs: [{ name: "claude-agent-acp", install: "npm install -g @agentclientprotocol/claude-agent-acp" }],
  node: [22, 0],
  signIn: ["--cli", "auth", "login"],
  modes: {
    strictestFirst: ["plan", "default", "acceptEdits", "auto", "bypassPermissions"],
    // Plan also tells the model to do no work, so it is kept but never imposed.
    strict: "default",
  },
  changesChoices: (record) => record.type === "permission-mode",
  innerProcess: {
    // Once the adapter has noticed, it answers with ACP's code for a session that it does not know.
    isGone: ({ code, text }) =>
      code === -32002 || /Claude Agent (process exited|session has ended)/.test(text),
    // In a turn the adapter may replace the program, and reports its loss itself.
    probe: { option: { configId: "brimful/probe", value: "" }, isNeededInTurn: false },
  },
};

export const adapter: Adapter = {
  name: /\bclaude\b/i,
  preset,
  isFromSubagent: (meta) => typeof objectOf(meta.claudeCode).parentToolUseId === "string",
  loadProposalReader: async () => (await import("./proposal.ts")).proposalOf,
};
