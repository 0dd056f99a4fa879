import type { SessionUpdate } from "@agentclientprotocol/sdk";
import { ACP_AGENT, type AgentProfile } from "@brimful/core";
import type { AgentName } from "@brimful/protocol";
import { readSettings } from "@brimful/sessions";
import { AGENTS, type Environment, type JsonObject, objectOf, stringOf } from "@brimful/transcripts";

export interface Preset {
  /** The adapter, then any program that it looks for on PATH. Each has the command that installs it. */
  programs: [Program, ...Program[]];
  /** The oldest Node that it runs on, as major and minor. */
  node: [number, number];
  /** The adapter's arguments that sign the user in. */
  signIn: string[];
  signInAdvice?: string;
  /** Left out for an agent that has no permission modes. */
  modes?: ModeOrder;
  /** Whether a transcript's record says that the user changed the mode or the model. */
  changesChoices(record: JsonObject): boolean;
  innerProcess: InnerProcess;
  /** For an adapter that streams a failure as an answer: whether the update says that one follows. */
  announcesFailure?(update: SessionUpdate): boolean;
  /** For an adapter that keeps a failure to itself: how the response in a transcript's record ended. */
  responseIn?(record: JsonObject): { failure: string | null } | null;
}

export interface ModeOrder {
  strictestFirst: string[];
  /** The mode that asks before every change, for when the user's own choice is not known. */
  strict: string;
}

/** The program that an adapter starts to do the work. */
export interface InnerProcess {
  /** Whether an error that the adapter answered with means that the program has gone. */
  isGone(error: { code: unknown; text: string }): boolean;
  /** Left out for an adapter that starts the program again by itself. */
  probe?: {
    /** A setting that changes nothing, and is refused in other words once the program has gone. */
    option: { configId: string; value: string };
    /** Whether a turn would otherwise wait for ever. */
    isNeededInTurn: boolean;
    /** Matches the adapter's error output up to the end of its last complaint about the probe. */
    complaints?: RegExp;
  };
}

interface Program {
  name: string;
  install: string;
}

const PRESETS: Record<AgentName, Preset> = {
  "claude-code": {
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
  },
  codex: {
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
    announcesFailure: ({ _meta }) => objectOf(objectOf(_meta?.codex).threadStatus).type === "systemError",
  },
  pi: {
    programs: [
      { name: "pi-acp", install: "npm install -g pi-acp" },
      { name: "pi", install: "npm install -g --ignore-scripts @earendil-works/pi-coding-agent" },
    ],
    node: [22, 19],
    signIn: ["--terminal-login"],
    signInAdvice: "Run this in a terminal and type /login there, then try again.",
    changesChoices: (record) => record.type === "model_change" || record.type === "thinking_level_change",
    innerProcess: {
      isGone: ({ text }) => /pi process exited|stream was destroyed|EPIPE/.test(text),
      probe: {
        option: { configId: "model", value: "brimful/probe" },
        isNeededInTurn: true,
        complaints: /^.*brimful\/probe.*?\n\}\n/s,
      },
    },
    responseIn(record) {
      const { role, stopReason, errorMessage } = objectOf(record.message);
      if (role !== "assistant") return null;
      return { failure: stopReason === "error" ? stringOf(errorMessage) || "Pi gave no reason." : null };
    },
  },
};

export interface ConfiguredAgent {
  id: string;
  name: string;
  command: string[];
  /** Its whole environment. */
  env: Environment;
  /** Which transcripts it is expected to write. */
  kind: AgentProfile;
  preset: Preset | null;
  /** Whether the settings file gives its command, so that a preset's way to install it does not apply. */
  isCustom: boolean;
}

/** The presets, then the settings file's agents. It is read each time, so that an edit needs no restart. */
export function configuredAgents(env: Environment): ConfiguredAgent[] {
  const agents = new Map<string, ConfiguredAgent>();
  for (const kind of AGENTS) {
    const { id, label } = kind;
    const preset = PRESETS[id];
    if (!preset) continue;
    const command = [preset.programs[0].name];
    agents.set(id, { id, name: label, command, env, kind, preset, isCustom: false });
  }
  for (const [id, own] of Object.entries(readSettings(env).settings.agents ?? {})) {
    const { name = id, kind = ACP_AGENT, preset = null } = agents.get(id) ?? {};
    const launch = { command: own.command, env: { ...env, ...own.env } };
    agents.set(id, { id, name: own.name || name, kind, preset, isCustom: true, ...launch });
  }
  return [...agents.values()];
}

export function configuredAgent(id: string, env: Environment): ConfiguredAgent {
  // The file may give a preset another command, account or server, so the preset must not stand in.
  const { problem } = readSettings(env);
  if (problem) throw new Error(problem);
  const agent = configuredAgents(env).find((each) => each.id === id);
  if (!agent) throw new Error("There is no such agent. Check the settings file.");
  return agent;
}
