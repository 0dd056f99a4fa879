import { type FSWatcher, type Stats, statSync, watch } from "node:fs";

/** For what a watcher misses: a file that comes back, a network drive, or no watchers left to be had. */
const POLL_MS = 1000;

/** Null where the path is missing or the system has run out of watchers. Callers poll as well. */
export function tryWatch(path: string, onChange: (name: string | null) => void): FSWatcher | null {
  try {
    const watcher = watch(path, (_event, name) => onChange(name));
    return watcher.on("error", () => watcher.close());
  } catch {
    return null;
  }
}

export function tryStat(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const versionOf = (stats: Stats | undefined) =>
  stats && `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;

/**
 * Calls `refresh` now and whenever the file may have changed, never twice at once. `refresh` handles its
 * own errors. Returns the function that stops following.
 */
export function followFile(path: string, refresh: () => Promise<void>): () => void {
  let watched: { inode: number; watcher: FSWatcher | null } | null = null;
  let version: string | undefined | null = null;
  let isRunning = false;
  let isStopped = false;

  async function check(): Promise<void> {
    if (isRunning) return;
    isRunning = true;
    for (let stats = tryStat(path); !isStopped && versionOf(stats) !== version; stats = tryStat(path)) {
      version = versionOf(stats);
      if (stats?.ino !== watched?.inode) {
        watched?.watcher?.close();
        watched = stats ? { inode: stats.ino, watcher: tryWatch(path, check) } : null;
      }
      await refresh();
    }
    isRunning = false;
  }

  const timer = setInterval(check, POLL_MS);
  void check();
  return () => {
    isStopped = true;
    clearInterval(timer);
    watched?.watcher?.close();
  };
}
