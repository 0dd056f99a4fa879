import { execFile } from "node:child_process";
import { createRequire } from "node:module";
import { promisify } from "node:util";

export interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  nodeVersion: string;
  isRoot: boolean;
}

/** Why the desktop app cannot start on this machine, or null if it may. */
export function findObstacle({ platform, env, nodeVersion, isRoot }: Machine): string | null {
  const hasOwnWindows = platform === "darwin" || platform === "win32";
  const hasDisplay = hasOwnWindows ? !env.SSH_CONNECTION : Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
  if (!hasDisplay) return "There is no display";
  if (nodeVersion.localeCompare("22.12.0", "en", { numeric: true }) < 0) {
    return `The desktop app needs Node 22.12 or later, and this is ${nodeVersion}`;
  }
  if (isRoot && platform === "linux") return "Electron's sandbox does not run as root";
  return null;
}

/** The path of the Electron that `importer` depends on, whose package fetches the binary on first use. */
export async function findElectron(
  importer: string,
  signal: AbortSignal,
): Promise<{ binary: string } | { obstacle: string }> {
  let entry: string;
  try {
    entry = createRequire(importer).resolve("electron");
  } catch {
    return { obstacle: "Electron is not installed" };
  }
  // Loading the package blocks while it fetches and prints a stack trace if that fails, so a child does it.
  const lookup = promisify(execFile)(process.execPath, ["--print", "require(process.argv[1])", entry], {
    signal,
  });
  const notice = setTimeout(() => console.error("Fetching Electron. This happens once."), 1500);
  try {
    const { stdout } = await lookup;
    return { binary: stdout.slice(stdout.trimEnd().lastIndexOf("\n") + 1).trimEnd() };
  } catch {
    return { obstacle: "Electron's binary could not be fetched" };
  } finally {
    clearTimeout(notice);
  }
}
