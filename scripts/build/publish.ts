import { mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";

/** A running copy may still import an old chunk, so old files outlive their build by this long. */
const GRACE_MS = 60 * 60 * 1000;

const HASHED_NAME = /-[\w-]{8}\.\w+$/;

function listFiles(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".")) return [];
    return entry.isDirectory() ? listFiles(path) : [path];
  });
}

/** Moves a build into place one whole file at a time, and chunks before the entries that name them. */
export function publish(staging: string, dist: string): void {
  const built = listFiles(staging);
  const chunks = built.filter((file) => HASHED_NAME.test(file));
  for (const file of new Set([...chunks, ...built])) {
    const target = join(dist, relative(staging, file));
    mkdirSync(dirname(target), { recursive: true });
    renameSync(file, target);
  }
  for (const file of listFiles(dist)) {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > GRACE_MS) rmSync(file, { force: true });
  }
}
