// How the `brimful` command starts the Electron shell, and how the shell answers on stdout.
import { resolve } from "node:path";
import { parseArgs } from "node:util";

export interface AppRequest {
  file: string | null;
  port: number | undefined;
}

/** The whole line, written once the page has loaded. */
export const SHELL_SHOWN = "brimful: shown";

/** The start of a line that goes on to say what went wrong. */
export const SHELL_FAILED = "brimful: failed: ";

export function toShellArguments({ file, port }: AppRequest): string[] {
  return [...(file === null ? [] : [`--file=${file}`]), ...(port === undefined ? [] : [`--port=${port}`])];
}

/** Reads named options only, since Electron leaves its own switches and the app's path in `argv`. */
export function fromShellArguments(args: string[]): AppRequest {
  const { file, port } = parseArgs({ args, strict: false }).values;
  return {
    file: typeof file === "string" ? resolve(file) : null,
    port: typeof port === "string" ? Number(port) : undefined,
  };
}
