// Plain JavaScript with no dependencies, since this runs before anything is installed.
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isBuilt, isInstalled } from "./freshness.js";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** Flags of the npm command that ran us, such as `--global`, which must not reach a nested install. */
const OUTER_NPM_FLAG = /^npm_config_(global|location|prefix|dry.run|omit|production|package.lock.*)$/i;

/** @param {string} command @param {string} cwd */
function run(command, cwd) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTER_NPM_FLAG.test(name)));
  // Only a shell can start npm on Windows. Stdout is kept for the command that the user asked for.
  const { status } = spawnSync(command, { cwd, env, shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) {
    console.error(`Failed: ${command}`);
    process.exit(1);
  }
}

/** @param {string} folder */
function installIn(folder) {
  if (isInstalled(folder)) return;
  console.error("Installing dependencies…");
  run("npm install --include=dev --ignore-scripts --no-save --no-audit --no-fund --loglevel=error", folder);
}

export function install() {
  installIn(root);
}

export function installAgents() {
  installIn(join(root, "test/agents/installs"));
}

export function build() {
  install();
  if (isBuilt(root)) return;
  console.error("Building…");
  run("npm run --silent build", root);
}

/** Drops the old chunks that builds leave for running copies, which a tarball must not carry. */
export function clean() {
  rmSync(join(root, "dist"), { recursive: true, force: true });
}
