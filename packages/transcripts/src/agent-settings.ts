import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Environment } from "./agent.ts";
import { isObject, type JsonObject } from "./json.ts";

export function homeOf(env: Environment): string {
  return env.HOME || env.USERPROFILE || homedir();
}

/** The folder that a variable names, else the default one under the home directory. */
export function agentFolder(env: Environment, variable: string, fallback: string): string {
  return resolve((env[variable] || `~/${fallback}`).replace(/^~(?=$|[\\/])/, () => homeOf(env)));
}

type Parse = (text: string) => unknown;

/** Gives one of an agent's settings files. It is empty where the file is missing or cannot be used. */
export type ReadSettings = (file: string, parse?: Parse) => JsonObject;

interface SettingsFile {
  settings: JsonObject;
  /** A sentence that names the file. It never quotes the parser, which may quote a key from the file. */
  problem?: string;
}

const parsed = new Map<string, SettingsFile & { version: string }>();

function parseFile(file: string, parse: Parse): SettingsFile {
  const unusable = (cause: string) => ({
    settings: {},
    problem: `${file} ${cause}, so the window and the compaction reserve may be wrong.`,
  });
  try {
    const text = new TextDecoder().decode(readFileSync(file));
    const settings = text.trim() === "" ? {} : parse(text);
    if (isObject(settings)) return { settings };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall) return unusable("cannot be read");
  }
  return unusable("cannot be parsed");
}

/** Null where no file is to be seen, as in a folder that is another user's. */
function versionOf(file: string): string | null {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() ? `${stats.ctimeMs} ${stats.size}` : null;
  } catch {
    return null;
  }
}

export function readSettingsFile(file: string, parse: Parse = JSON.parse): SettingsFile {
  const version = versionOf(file);
  if (version === null) return { settings: {} };
  const known = parsed.get(file);
  if (known?.version === version) return known;
  const read = { ...parseFile(file, parse), version };
  parsed.set(file, read);
  return read;
}
