import type { Adapter, Preset } from "../../adapter.ts";
import { objectOf } from "../../json.ts";

const preset: Preset = {
  programs: [{ name: "codex-acp", install: "npm install -g @agentclientprotocol/codex-acp" }],
  // It states no version, but imports zstd from node:zlib.
  node: [22, 15],
  signIn: ["cli", "login"],
  modes: {
    strictestFirst: ["read-only", "workspace-write", "agent", "agent-full-access"],
    strict: "read-only",
  },
  changesChoices: (record) => objectOf(record.payload).type === "thread_settings_applied",
  // The adapter's own code for an app-server that has exited.
  innerProcess: { isGone: ({ code }) => code === 1001 },
  announcesFailure: (meta) => objectOf(objectOf(meta.codex).threadStatus).type === "systemError",
};

export const adapter: Adapter = {
  name: /\bcodex\b/i,
  preset,
  loadProposalReader: async () => (await import("./proposal.ts")).proposalOf,
};
