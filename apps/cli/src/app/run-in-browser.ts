import type { AppRequest } from "@brimful/agent/shell-contract";
import { AGENT_PROCESS_FILE, supervise } from "@brimful/agent/supervisor";
import { forkAgent } from "./fork-agent.ts";
import { openBrowser } from "./open-browser.ts";

/** Serves the page until `signal` stops it. */
export function runInBrowser(request: AppRequest, shouldOpen: boolean, signal: AbortSignal): Promise<void> {
  const opening = new AbortController();
  return supervise({
    ...request,
    cwd: process.cwd(),
    signal,
    fork: () => forkAgent(AGENT_PROCESS_FILE),
    onRestart: console.error,
    onListening(address) {
      console.log(address);
      if (process.stderr.isTTY) console.error("This address works once. Press Ctrl-C to stop Brimful.");
      if (shouldOpen) void openBrowser(address, opening.signal);
    },
    onCodeUsed: () => opening.abort(),
  }).finally(() => opening.abort());
}
