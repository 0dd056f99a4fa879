import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** The folder and those that hold it, nearest first. */
export function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

/** From the root of the git repository down to the folder. Outside a repository, only the folder. */
export function projectFolders(folder: string): string[] {
  const folders = foldersUpFrom(folder);
  const root = folders.findIndex((each) => existsSync(join(each, ".git")));
  return folders.slice(0, Math.max(0, root) + 1).reverse();
}
