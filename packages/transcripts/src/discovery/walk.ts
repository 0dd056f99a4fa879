import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { sep } from "node:path";

export interface FolderContents {
  transcripts: string[];
  folders: string[];
}

/** A link counts as what it leads to, unless that is a folder which holds the link. */
function kindOf(entry: Dirent, path: string, folder: string): "file" | "folder" | null {
  if (!entry.isSymbolicLink()) return entry.isDirectory() ? "folder" : entry.isFile() ? "file" : null;
  try {
    const stats = statSync(path);
    if (!stats.isDirectory()) return stats.isFile() ? "file" : null;
    return (realpathSync(folder) + sep).startsWith(realpathSync(path) + sep) ? null : "folder";
  } catch {
    return null;
  }
}

/** A folder that is missing or cannot be read is empty. */
export function listFolder(folder: string): FolderContents {
  const contents: FolderContents = { transcripts: [], folders: [] };
  let entries: Dirent[];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch {
    return contents;
  }
  for (const entry of entries) {
    const path = folder + sep + entry.name;
    const kind = kindOf(entry, path, folder);
    if (kind === "folder") contents.folders.push(path);
    else if (kind === "file" && entry.name.endsWith(".jsonl")) contents.transcripts.push(path);
  }
  return contents;
}

export function transcriptsUnder(folder: string, depth: number): string[] {
  const { transcripts, folders } = listFolder(folder);
  return depth === 0
    ? transcripts
    : transcripts.concat(folders.flatMap((inner) => transcriptsUnder(inner, depth - 1)));
}
