import { isUtf8 } from "node:buffer";
import { closeSync, constants, openSync, readlinkSync, readSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";

const FILE_LIMIT = 2 * 1024 * 1024;
const REQUEST_LIMIT = 16 * FILE_LIMIT;
const LINK_LIMIT = 40;

/** What is at a path now. */
export type Target =
  | { kind: "text"; text: string }
  | { kind: "missing" | "binary" | "large" | "folder" | "special" | "unreadable" };

function textIn(path: string, size: number): Target {
  // A pipe that has just taken the file's place must not block the process.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const buffer = Buffer.alloc(size);
    const bytes = buffer.subarray(0, readSync(file, buffer, 0, size, 0));
    return bytes.includes(0) || !isUtf8(bytes)
      ? { kind: "binary" }
      : { kind: "text", text: bytes.toString() };
  } finally {
    closeSync(file);
  }
}

/** Unlike `realpath`, it follows a link to a file that does not exist yet, as a write does. */
function followLinks(path: string, links = 0): string {
  try {
    return realpathSync(path);
  } catch {
    if (dirname(path) === path || links > LINK_LIMIT) return path;
  }
  const folder = followLinks(dirname(path), links);
  try {
    return followLinks(resolve(folder, readlinkSync(path)), links + 1);
  } catch {
    return join(folder, basename(path));
  }
}

/** The files that one permission request is about. Only regular files are opened, and each only once. */
export class TargetFiles {
  readonly #seen = new Map<string, Target>();
  #bytesLeft = REQUEST_LIMIT;

  constructor(private readonly folder: string) {}

  at(path: string): Target {
    const full = resolve(this.folder, path);
    const target = this.#seen.get(full) ?? this.#read(full);
    this.#seen.set(full, target);
    return target;
  }

  readonly readText = (path: string): string | null => {
    const target = this.at(path);
    return target.kind === "text" ? target.text : null;
  };

  /** Where a link takes a change to this path. A deletion removes a link itself, so it does not follow the last. */
  realPathOf(path: string, followsLast: boolean): string | undefined {
    const full = resolve(this.folder, path);
    const real = followsLast ? followLinks(full) : join(followLinks(dirname(full)), basename(full));
    // The session's folder may itself lie behind a link, which is no news.
    const expected = resolve(followLinks(this.folder), relative(this.folder, full));
    return real === full || real === expected ? undefined : real;
  }

  #read(path: string): Target {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) return { kind: "missing" };
      if (!stats.isFile()) return { kind: stats.isDirectory() ? "folder" : "special" };
      if (stats.size > Math.min(FILE_LIMIT, this.#bytesLeft)) return { kind: "large" };
      this.#bytesLeft -= stats.size;
      return textIn(path, stats.size);
    } catch {
      return { kind: "unreadable" };
    }
  }
}
