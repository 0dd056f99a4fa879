import type { AppRequest } from "@brimful/agent/shell-contract";
import { AGENT_PROCESS_FILE, supervise } from "@brimful/agent/supervisor";
import { forkAgent } from "./fork-agent.ts";

/** Serves the page until `signal` stops it. */
export function runInBrowser(request: AppRequest, shouldOpen: boolean, signal: AbortSignal): Promise<void> {
  return supervise({
    ...request,
    cwd: process.cwd(),
    signal,
    fork: () => forkAgent(AGENT_PROCESS_FILE),
    onRestart: console.error,
    onListening(address) {
      console.log(address);
      if (process.stderr.isTTY) console.error("This address works once. Press Ctrl-C to stop Brimful.");
      if (shouldOpen) void openBrowser(address);
    },
  });
}

async function openBrowser(address: string): Promise<void> {
  try {
    const { default: open } = await import("open");
    await open(address);
  } catch {
    console.error("No browser could be started. Open the address yourself.");
  }
}
