import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { type AppRequest, SHELL_FAILED, SHELL_SHOWN, toShellArguments } from "@brimful/agent/shell-contract";
import { exitOf } from "./exit-of.ts";

/**
 * Runs the desktop app to its end. Resolves with null then, or with the reason if Electron never showed
 * a window. Throws if Brimful itself failed, which it would in a browser too.
 */
export async function runDesktop(
  binary: string,
  appFolder: string,
  request: AppRequest,
  signal: AbortSignal,
): Promise<string | null> {
  // Some editors' terminals set this, and it turns Electron into plain Node.
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const shell = spawn(binary, [appFolder, ...toShellArguments(request)], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  signal.addEventListener("abort", () => shell.kill());

  let wasShown = false;
  let failure: string | undefined;
  createInterface(shell.stdout).on("line", (line) => {
    if (line === SHELL_SHOWN) wasShown = true;
    if (line.startsWith(SHELL_FAILED)) failure = line.slice(SHELL_FAILED.length);
  });

  const exit = await exitOf(shell);
  if (signal.aborted) return null;
  if (failure) throw new Error(failure);
  if (shell.exitCode === 0) return null;
  if (wasShown) throw new Error(`The desktop app stopped (${exit}).`);
  return `Electron could not start (${exit})`;
}
