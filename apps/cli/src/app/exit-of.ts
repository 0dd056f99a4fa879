import type { ChildProcess } from "node:child_process";

/** Says how a child ended, or why it never began, once its last output has been read. */
export function exitOf(child: ChildProcess): Promise<string> {
  return new Promise((resolve) => {
    child.on("error", (error) => resolve(error.message));
    child.once("close", (status, signal) => resolve(signal ?? `exit status ${status}`));
  });
}
