/** macOS starts an app from the Dock or Finder as a child of launchd, which is process 1. */
export const isFromDock = process.platform === "darwin" && process.ppid === 1;

/** Such an app has not been through a login shell, so its PATH lacks the user's agents. */
export async function adoptShellPath(): Promise<void> {
  const { shellPath } = await import("shell-path");
  process.env.PATH = await shellPath();
}
