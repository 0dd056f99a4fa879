import { join } from "node:path";
import { claudeVersion, type LimitHints, plainText, type SessionFacts } from "@brimful/core";
import type { ReadSettings } from "../../agent-settings.ts";
import { agentFolder, type Environment, homeOf } from "../../environment.ts";
import { countOf, type JsonObject, objectOf } from "../../json.ts";

const SMALL_WINDOW = 200_000;
const LARGE_WINDOW = 1_000_000;

/** Since 2.1.341 at the latest, models with a large window compact as if it were this size. */
const COMPACTION_WINDOW = 400_000;

export const configFolder = (env: Environment) => agentFolder(env, "CLAUDE_CONFIG_DIR", ".claude");

function isAtLeast(version: string | null, least: readonly number[]): boolean {
  const parts = (version ?? "").split(".").map(Number);
  const difference = least.map((part, index) => (parts[index] ?? 0) - part).find((gap) => gap !== 0);
  return difference === undefined || difference > 0;
}

function parseTokens(figure: string, unit: string | undefined): number {
  return Math.round(Number(figure) * (unit === "m" ? 1e6 : unit === "k" ? 1e3 : 1));
}

/** The limits in the saved output of `/context` or `/model`, or in the note that names the model. */
export function statedLimits(text: string): Pick<SessionFacts, "window" | "reserve"> | null {
  if (/^<system-reminder>\nYou are powered by .*\[1m\]/.test(text))
    return { window: LARGE_WINDOW, reserve: null };
  if (!text.startsWith("<local-command-stdout>")) return null;
  const output = plainText(text.slice(0, 20_000));
  if (output.includes("Set model to")) {
    return { window: /1M context|\[1m\]/.test(output) ? LARGE_WINDOW : null, reserve: null };
  }
  const window = output.includes("Context Usage")
    ? /\dk? ?\/ ?(\d{1,4}(?:\.\d)?)([km])\b/.exec(output)
    : null;
  if (!window) return null;
  const buffer = /(Autoc|C)ompact buffer\W+(\d{1,6}(?:\.\d)?)(k)?/.exec(output);
  const isAutomatic = buffer?.[1] === "Autoc";
  return {
    window: parseTokens(window[1] as string, window[2]),
    reserve: buffer && (isAutomatic ? parseTokens(buffer[2] as string, buffer[3]) : 0),
  };
}

/** The user's settings, then the project's, which win. */
function settingsOf(cwd: string | null, env: Environment, readSettings: ReadSettings): JsonObject[] {
  const project =
    cwd === null ? [] : ["settings.json", "settings.local.json"].map((name) => join(cwd, ".claude", name));
  const legacy = join(env.CLAUDE_CONFIG_DIR ? configFolder(env) : homeOf(env), ".claude.json");
  return [legacy, join(configFolder(env), "settings.json"), ...project].map((file) => readSettings(file));
}

export function limitHints(
  { cwd, model, agentVersion }: SessionFacts,
  env: Environment,
  readSettings: ReadSettings,
): LimitHints {
  const settings = settingsOf(cwd, env, readSettings);
  const setting = (name: string) => settings.findLast((file) => name in file)?.[name];
  const variable = (name: string) =>
    settings.map((file) => objectOf(file.env)[name]).findLast((value) => value !== undefined) ?? env[name];
  const isSet = (name: string) => /^(?:1|true|yes|on)$/i.test(String(variable(name)));

  const buffer = agentVersion !== null && !isAtLeast(agentVersion, [2, 1, 21]) ? 45_000 : 33_000;
  const isCurrent = isAtLeast(agentVersion, [2, 1, 341]);
  // Opus 4.7 and 4.8 ran at either size in older versions, depending on the user's plan.
  const isLarge =
    (claudeVersion(model ?? "") ?? 0) >= (isCurrent ? 4.7 : 5) && !isSet("CLAUDE_CODE_DISABLE_1M_CONTEXT");
  const isOff =
    setting("autoCompactEnabled") === false || isSet("DISABLE_AUTO_COMPACT") || isSet("DISABLE_COMPACT");
  const chosen = countOf(Number(variable("CLAUDE_CODE_AUTO_COMPACT_WINDOW") ?? setting("autoCompactWindow")));
  const reserveWithin = (limit: number) => (window: number) => window - Math.min(window, limit) + buffer;
  return {
    usualWindows: [SMALL_WINDOW, LARGE_WINDOW],
    defaultWindow: isLarge ? LARGE_WINDOW : SMALL_WINDOW,
    agentReserve: isOff ? () => 0 : chosen ? reserveWithin(chosen) : undefined,
    usualReserve: (window, peakTokens) =>
      isCurrent && isLarge && peakTokens < COMPACTION_WINDOW
        ? reserveWithin(COMPACTION_WINDOW)(window)
        : buffer,
  };
}
