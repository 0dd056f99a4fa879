import { readdirSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { plainText, shownPath } from "@brimful/core";
import type { Completion } from "@brimful/core/commands";
import { CD_FLAGS } from "./parse-cd.ts";

/** What a typed path is read against. */
export interface CurrentFolder {
  cwd: string;
  home: string;
}

/** Links are followed, since agents file a session under its folder's real path. */
export function resolveFolder(
  path: string,
  current: CurrentFolder,
): { folder: string } | { problem: string } {
  const absolute = resolve(
    current.cwd,
    path.replace(/^~(?=$|[\\/])/, () => current.home),
  );
  const shown = shownPath(absolute, current.home);
  try {
    const folder = realpathSync.native(absolute);
    return statSync(folder).isDirectory() ? { folder } : { problem: `${shown} is not a folder.` };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const isMissing = code === "ENOENT" || code === "ENOTDIR";
    return { problem: isMissing ? `${shown} does not exist.` : `${shown} cannot be opened (${code}).` };
  }
}

function namesIn(path: string, current: CurrentFolder): string[] {
  const found = resolveFolder(path, current);
  try {
    return "folder" in found ? readdirSync(found.folder) : [];
  } catch {
    return [];
  }
}

/** The flags or folders that go on from what has been typed after `/cd`. Nothing, once it names a folder. */
export function completeCd(typed: string, current: CurrentFolder): Completion[] {
  const [, before = "", flag] = /^(.*\s|)(--?\w*)$/.exec(typed) ?? [];
  if (flag) {
    const flags = Object.entries(CD_FLAGS).filter(([name]) => name.startsWith(flag) && name !== flag);
    return flags.map(([name, description]) => ({ value: before + name, description }));
  }
  const [, flags = "", parent = "", start = ""] = /^((?:--\w+\s+)*)(.*[\\/]|)(.*)$/.exec(typed) ?? [];
  const isFolder = (path: string) => "folder" in resolveFolder(path, current);
  if (isFolder(parent + start)) return [];
  return namesIn(parent, current)
    .filter((name) => name.startsWith(start) && name === plainText(name) && isFolder(parent + name))
    .map((name) => ({ value: `${flags}${parent}${name}/`, description: "" }));
}
