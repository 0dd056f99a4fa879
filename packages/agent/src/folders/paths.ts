import { readdirSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { abbreviateHome, plainText } from "@brimful/core";
import type { Completion } from "@brimful/core/commands";
import { CD_FLAGS } from "./parse-cd.ts";

/** What a typed path is read against. */
export interface Place {
  cwd: string;
  home: string;
}

export function shownPath(path: string, { home }: Pick<Place, "home">): string {
  return plainText(abbreviateHome(path, home));
}

/** Links are followed, since agents file a session under its folder's real path. */
export function resolveFolder(path: string, place: Place): { folder: string } | { problem: string } {
  const absolute = resolve(
    place.cwd,
    path.replace(/^~(?=$|[\\/])/, () => place.home),
  );
  const shown = shownPath(absolute, place);
  try {
    const folder = realpathSync.native(absolute);
    return statSync(folder).isDirectory() ? { folder } : { problem: `${shown} is not a folder.` };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const isMissing = code === "ENOENT" || code === "ENOTDIR";
    return { problem: isMissing ? `${shown} does not exist.` : `${shown} cannot be opened (${code}).` };
  }
}

function namesIn(path: string, place: Place): string[] {
  const found = resolveFolder(path, place);
  try {
    return "folder" in found ? readdirSync(found.folder) : [];
  } catch {
    return [];
  }
}

/** The flags or folders that go on from what has been typed after `/cd`. Nothing, once it names a folder. */
export function completeCd(typed: string, place: Place): Completion[] {
  const [, before = "", flag] = /^(.*\s|)(--?\w*)$/.exec(typed) ?? [];
  if (flag) {
    const flags = Object.entries(CD_FLAGS).filter(([name]) => name.startsWith(flag) && name !== flag);
    return flags.map(([name, description]) => ({ value: before + name, description }));
  }
  const [, flags = "", parent = "", start = ""] = /^((?:--\w+\s+)*)(.*[\\/]|)(.*)$/.exec(typed) ?? [];
  const isFolder = (path: string) => "folder" in resolveFolder(path, place);
  if (isFolder(parent + start)) return [];
  return namesIn(parent, place)
    .filter((name) => name.startsWith(start) && name === plainText(name) && isFolder(parent + name))
    .map((name) => ({ value: `${flags}${parent}${name}/`, description: "" }));
}
