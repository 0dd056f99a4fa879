import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const SOURCE_FOLDERS = ["apps", "packages", "scripts"];
const ROOT_SOURCE = /^(package.*\.json|tsconfig.*\.json|.*vite\..*config\.ts)$/;
const NOT_BUNDLED = /^node_modules$|\.test\.tsx?$/;
const STAMP = "dist/.fingerprint";

/** @param {string} root @param {string} path @returns {string[]} */
function describe(root, path) {
  const stats = statSync(join(root, path), { throwIfNoEntry: false });
  if (!stats) return [];
  if (!stats.isDirectory()) return [`${path} ${stats.size} ${stats.mtimeMs}`];
  return readdirSync(join(root, path))
    .filter((name) => !NOT_BUNDLED.test(name))
    .flatMap((name) => describe(root, join(path, name)));
}

/** Changes whenever a file that the build reads is added, removed or written. @param {string} root */
export function fingerprintSources(root) {
  const names = [...SOURCE_FOLDERS, ...readdirSync(root).filter((name) => ROOT_SOURCE.test(name))];
  const files = names.flatMap((name) => describe(root, name));
  return createHash("sha256").update(files.sort().join("\n")).digest("hex");
}

/** @param {string} root @param {string} fingerprint Taken before the build began. */
export function recordBuild(root, fingerprint) {
  writeFileSync(join(root, STAMP), fingerprint);
}

/** @param {string} root */
export function isBuilt(root) {
  const stamp = join(root, STAMP);
  return existsSync(stamp) && readFileSync(stamp, "utf8") === fingerprintSources(root);
}

/**
 * @param {string} file
 * @returns {Record<string, { version?: string; optional?: boolean }>}
 */
function lockedPackages(file) {
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {};
}

/** Compares the lockfile with npm's own record of what it installed. @param {string} root */
export function isInstalled(root) {
  const installed = lockedPackages(join(root, "node_modules/.package-lock.json"));
  return Object.entries(lockedPackages(join(root, "package-lock.json"))).every(([path, wanted]) => {
    if (!path.includes("node_modules/")) return true;
    const found = installed[path];
    return found ? found.version === wanted.version : wanted.optional === true;
  });
}
