import { isAbsolute, join, normalize } from "pathe";
import { abbreviateHome } from "../report/abbreviate-home.ts";
import { plainText } from "../report/plain-text.ts";

/** What a path is read against. The folder is null after a `cd` to somewhere that cannot be worked out. */
export interface PathBase {
  folder: string | null;
  home: string;
}

export const isWindowsPath = (path: string | null) => /^[a-z]:[\\/]/i.test(path ?? "");

/** With forward slashes and no `..`. Null for a relative path in an unknown folder. */
export function resolvePath(path: string, { folder, home }: PathBase): string | null {
  if (home !== "" && /^~(?:[\\/]|$)/.test(path)) return join(home, path.slice(1));
  // Git Bash writes C:\ as /c/.
  if (isAbsolute(path))
    return normalize(isWindowsPath(folder) ? path.replace(/^\/([a-z])\//i, "$1:/") : path);
  return folder === null ? null : join(folder, path);
}

/** Equal for two spellings of one resolved path. */
export const pathKey = (path: string) => (isWindowsPath(path) ? path.toLowerCase() : path);

export function isWithin(path: string | null, folder: string): boolean {
  return path !== null && pathKey(join(path, "/")).startsWith(pathKey(join(folder, "/")));
}

/** From the session's folder, where it is inside it. */
export function shortPath(path: string, cwd: string | null, home: string): string {
  return printablePath(cwd !== null && isWithin(path, cwd) ? path.slice(join(cwd, "/").length) : path, home);
}

export const printablePath = (path: string, home: string) =>
  plainText(abbreviateHome(path, home)).replace(/[\n\t]/g, " ");
