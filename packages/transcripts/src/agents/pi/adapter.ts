import type { Adapter, Preset } from "../../adapter.ts";
import { objectOf, stringOf } from "../../json.ts";

const preset: Preset = {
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
};

export const adapter: Adapter = {
  name: /\bpi\b/i,
  preset,
};
