import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Environment } from "./agent.ts";
import { type JsonObject, objectOf } from "./json.ts";

export function homeOf(env: Environment): string {
  return env.HOME || env.USERPROFILE || homedir();
}

/** The folder that a variable names, else the default one under the home directory. */
export function agentFolder(env: Environment, variable: string, fallback: string): string {
  return resolve((env[variable] || `~/${fallback}`).replace(/^~(?=$|[\\/])/, () => homeOf(env)));
}

const parsed = new Map<string, { version: string; settings: JsonObject }>();

/**
 * An agent's settings file. It is empty where the file is missing or broken: the figures that would have
 * come from it are then marked as assumed.
 */
export function readSettings(file: string, parse: (text: string) => unknown = JSON.parse): JsonObject {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) return {};
    const version = `${stats.mtimeMs} ${stats.size}`;
    if (parsed.get(file)?.version !== version) {
      parsed.set(file, { version, settings: objectOf(parse(new TextDecoder().decode(readFileSync(file)))) });
    }
    return parsed.get(file)?.settings ?? {};
  } catch {
    return {};
  }
}
