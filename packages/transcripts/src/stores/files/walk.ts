import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { sep } from "node:path";

/** A folder, and how many folders below it a file may lie. */
export interface Root {
  folder: string;
  depth: number;
}

/** Both are real paths, so that what several links lead to is met under one name. */
export interface FolderContents {
  files: string[];
  folders: string[];
}

/** Null where the path leads nowhere. */
export function realPathOf(path: string): string | null {
  try {
    return realpathSync.native(path);
  } catch {
    return null;
  }
}

/** A link counts as what it leads to, unless that is a folder which holds the link. */
function targetOf(entry: Dirent, folder: string) {
  const path = folder + sep + entry.name;
  if (!entry.isSymbolicLink()) return { path, kind: entry };
  const real = realPathOf(path);
  if (real === null || (folder + sep).startsWith(real.endsWith(sep) ? real : real + sep)) return null;
  return { path: real, kind: statSync(real, { throwIfNoEntry: false }) };
}

/** Takes a real path. A folder that is missing or cannot be read is empty. */
export function listFolder(folder: string, wanted: RegExp): FolderContents {
  const contents: FolderContents = { files: [], folders: [] };
  let entries: Dirent[];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch {
    return contents;
  }
  for (const entry of entries) {
    const target = targetOf(entry, folder);
    if (target?.kind?.isDirectory()) contents.folders.push(target.path);
    else if (target?.kind?.isFile() && wanted.test(entry.name)) contents.files.push(target.path);
  }
  return contents;
}

/** Each file whose name matches, once. */
export function filesUnder(roots: readonly Root[], wanted: RegExp): string[] {
  const found = new Set<string>();
  const depths = new Map<string, number>();
  function visit(folder: string | null, depth: number): void {
    if (folder === null || depth <= (depths.get(folder) ?? -1)) return;
    depths.set(folder, depth);
    const { files, folders } = listFolder(folder, wanted);
    for (const file of files) found.add(file);
    for (const inner of folders) visit(inner, depth - 1);
  }
  for (const { folder, depth } of roots) visit(realPathOf(folder), depth);
  return [...found];
}
