import { join } from "node:path";
import { parse } from "smol-toml";
import type { Agent } from "../../agent.ts";
import { countOf, isObject } from "../../json.ts";
import { adapter } from "./adapter.ts";
import { blocksOf } from "./blocks.ts";
import { dialect, TOOLS } from "./dialect.ts";
import { createReader } from "./reader.ts";
import { remedies } from "./remedies.ts";
import { codexHome, nameOf, store } from "./store.ts";

const RECORD_TYPES = new Set(["session_meta", "response_item", "event_msg", "turn_context", "compacted"]);

const USUAL_WINDOW = 258_400;

/** Codex has been seen to compact with between 4% and 13% of its window left. */
const USUAL_RESERVE_SHARE = 0.1;

export const codex: Agent = {
  id: "codex",
  label: "Codex",
  remedies,
  tools: TOOLS,
  dialect,
  adapter,
  store,
  recognises: (record) => RECORD_TYPES.has(record.type as string) && isObject(record.payload),
  createReader,
  blocksOf,
  nameOf,
  limitHints(_facts, env, readSettings) {
    const limit = countOf(
      readSettings(join(codexHome(env), "config.toml"), parse).model_auto_compact_token_limit,
    );
    const usualReserve = (window: number) => window * USUAL_RESERVE_SHARE;
    return {
      usualWindows: [USUAL_WINDOW, 950_000],
      defaultWindow: USUAL_WINDOW,
      // The setting can only bring compaction forward.
      agentReserve: limit ? (window) => Math.max(window - limit, usualReserve(window)) : undefined,
      usualReserve,
    };
  },
};
