import { isAbsolute, join, normalize } from "pathe";
import { isWindowsPath, pathKey } from "../report/short-paths.ts";

/** What a path is read against. The folder is null after a `cd` to somewhere that cannot be worked out. */
export interface PathBase {
  folder: string | null;
  home: string;
}

/** With forward slashes and no `..`. Null for a relative path in an unknown folder. */
export function resolvePath(path: string, { folder, home }: PathBase): string | null {
  if (home !== "" && /^~(?:[\\/]|$)/.test(path)) return join(home, path.slice(1));
  // Git Bash writes C:\ as /c/.
  if (isAbsolute(path))
    return normalize(isWindowsPath(folder) ? path.replace(/^\/([a-z])\//i, "$1:/") : path);
  return folder === null ? null : join(folder, path);
}

export function isWithin(path: string | null, folder: string): boolean {
  return path !== null && pathKey(join(path, "/")).startsWith(pathKey(join(folder, "/")));
}
