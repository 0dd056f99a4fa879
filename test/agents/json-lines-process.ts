import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { CommandLine } from "./launch.ts";

export interface JsonLinesProcess<Message> {
  pid: number | undefined;
  /** Everything the process has printed, in order. */
  received: Message[];
  send(message: object): void;
  /** The first match at or after index `from` of `received`. Rejects if the process ends first. */
  waitFor(matches: (message: Message) => boolean, from?: number): Promise<Message>;
  /** Closes stdin, so that the agent can finish its transcript, then ends whatever is left. */
  close(): Promise<void>;
}

const EXIT_GRACE_MS = 3000;

export function startJsonLinesProcess<Message>(
  { command, args, env, cwd }: CommandLine,
  onMessage: (message: Message) => void = () => {},
): JsonLinesProcess<Message> {
  // In its own process group, so that `close` reaches the agent's children too.
  const child = spawn(command, args, { env, cwd, detached: true });
  const received: Message[] = [];
  let stderr = "";
  let unfinished = "";
  let ended = false;
  let closing = false;
  let sleepers: (() => void)[] = [];
  const wake = () => {
    for (const resolve of sleepers) resolve();
    sleepers = [];
  };

  // Not readline, which also splits at the Unicode line separators that JSON leaves unescaped.
  child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = (unfinished + chunk).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines.filter(Boolean)) {
      const message = JSON.parse(line) as Message;
      received.push(message);
      onMessage(message);
    }
    wake();
  });
  const note = (text: unknown) => {
    stderr = (stderr + String(text)).slice(-4000);
  };
  child.stderr.on("data", note);
  child.stdin.on("error", note);
  child.on("error", note);
  const closed = new Promise<void>((resolve) => {
    child.on("close", () => {
      ended = true;
      wake();
      resolve();
    });
  });

  return {
    pid: child.pid,
    received,
    send: (message) => void child.stdin.write(`${JSON.stringify(message)}\n`),
    async waitFor(matches, from = 0) {
      for (;;) {
        const match = received.slice(from).find(matches);
        if (match) return match;
        if (ended) throw new Error(`The agent ended (${child.exitCode ?? child.signalCode}).\n${stderr}`);
        await new Promise<void>((resolve) => sleepers.push(resolve));
      }
    },
    async close() {
      if (closing) return;
      closing = true;
      child.stdin.end();
      // SIGTERM comes first, because a relay must pass it on to an agent in another group.
      for (const signal of ["SIGTERM", "SIGKILL"]) {
        await Promise.race([closed, sleep(EXIT_GRACE_MS, undefined, { ref: false })]);
        try {
          if (child.pid) process.kill(-child.pid, signal);
        } catch {
          // The whole group has already gone.
        }
      }
    },
  };
}
