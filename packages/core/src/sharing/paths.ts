// No folder above a project is known to be safe: homes, mounts and temporary folders are named after
// users in ways that cannot be listed. So a shared path is built up from the few parts that are. Names
// are trusted only in this user's home, as only there is it known whose name to look out for.
import { join } from "pathe";
import { isWithin, resolvePath } from "../files/paths.ts";
import { plainText } from "../report/plain-text.ts";
import { namesUser, WITHHELD } from "./names.ts";
import type { Owner } from "./rules.ts";

/** A folder that is named after a path starts with a dash, or has two after its drive's letter. */
const PLAIN = /^(?!.*--)[\p{L}\p{N}_.][\p{L}\p{N} _.-]{0,63}$/u;
const HAS_EXTENSION = /\.[a-z\d]{1,12}$/i;

/** A name that is a convention and nobody's choice, such as README.md. */
const CONVENTIONAL = /^[A-Z]+(?:\.[a-z]+)?\.md$/;

const isPlain = (name: string, owner: Owner) => PLAIN.test(name) && !namesUser(name, owner);

/** The names that lead from `folder` down to `path`. Null where it is not inside. */
function namesBelow(folder: string | null, path: string, { home }: Owner): string[] | null {
  const [from, to] = [folder, path].map((each) => each && resolvePath(each, { folder: null, home }));
  if (!from || !to || !isWithin(to, from)) return null;
  return to.slice(join(from, "/").length).split("/").filter(Boolean);
}

/** Null stands for a name that is withheld. Several in a row are written once. */
function written(names: readonly (string | null)[]): string {
  const shown = names.flatMap((name) => name?.split("/") ?? WITHHELD);
  return shown.filter((name, at) => name !== WITHHELD || shown[at - 1] !== WITHHELD).join("/");
}

/** The session's folder: its own name where it is in this user's home, and else nothing. */
export function sharedFolder(folder: string, owner: Owner): string {
  const names = namesBelow(owner.home, plainText(folder), owner);
  if (!names) return WITHHELD;
  const isShared = (name: string, at: number) => at === names.length - 1 && isPlain(name, owner);
  return written(["~", ...names.map((name, at) => (isShared(name, at) ? name : null))]);
}

/** A file's path in full, and from the session's folder where it is inside it. */
export function sharedFile(file: string, owner: Owner): { path: string; name: string } {
  const { home, cwd } = owner;
  const inHome = namesBelow(home, file, owner);
  const inFolder = namesBelow(cwd, file, owner);
  const last = file.split(/[\\/]/).at(-1) ?? "";
  const isChosen = (inHome ?? inFolder) !== null && HAS_EXTENSION.test(last);
  const own = (isChosen || CONVENTIONAL.test(last)) && isPlain(last, owner) ? last : null;
  if (cwd === null || inFolder === null) {
    const folders = inHome ? ["~", ...inHome.slice(0, -1).map(() => null)] : [null];
    const path = written(file === own ? [own] : [...folders, own]);
    return { path, name: path };
  }
  const isProject = Boolean(namesBelow(home, cwd, owner)?.length);
  const folders = inFolder.slice(0, -1).map((name) => (isProject && isPlain(name, owner) ? name : null));
  return { path: written([sharedFolder(cwd, owner), ...folders, own]), name: written([...folders, own]) };
}

/** Null where nothing of it can be shared. */
export function sharedPath(file: string, owner: Owner): string | null {
  const { path } = sharedFile(file, owner);
  return path === WITHHELD ? null : path;
}
