import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { AppRequest } from "@brimful/agent/shell-contract";
import { findElectron, findObstacle } from "./find-electron.ts";
import { runDesktop } from "./run-desktop.ts";
import { runInBrowser } from "./run-in-browser.ts";

/** Runs the app until the user closes it: in Electron where that can start, else in the browser. */
export async function openApp(
  file: string | undefined,
  options: { browser?: boolean; open: boolean; port?: number },
): Promise<void> {
  const request = { file: file === undefined ? null : resolve(file), port: options.port };
  const stopping = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => stopping.abort());

  if (options.open && !options.browser) {
    const obstacle = await tryDesktop(request, stopping.signal);
    if (obstacle === null || stopping.signal.aborted) return;
    console.error(`${obstacle}, so Brimful runs in the browser.`);
  }
  await runInBrowser(request, options.open, stopping.signal);
}

async function tryDesktop(request: AppRequest, signal: AbortSignal): Promise<string | null> {
  const obstacle = findObstacle({
    platform: process.platform,
    env: process.env,
    nodeVersion: process.versions.node,
    isRoot: process.getuid?.() === 0,
  });
  if (obstacle) return obstacle;
  const electron = await findElectron(import.meta.url, signal);
  if ("obstacle" in electron) return electron.obstacle;
  // This code runs from dist/. Electron takes the app's name and entry from the package.json above it.
  const packageFolder = resolve(fileURLToPath(import.meta.url), "../..");
  return runDesktop(electron.binary, packageFolder, request, signal);
}
