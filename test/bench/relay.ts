import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { RELAY_ARGS } from "../relay/through-relay.ts";
import { quantile } from "./speed/results.ts";

export interface RelayLatency {
  bytes: number;
  /** The median time for one message, one way. */
  directMs: number;
  relayedMs: number;
  addedMs: number;
}

const SIZES = [
  { bytes: 200, rounds: 3000 },
  { bytes: 64 * 1024, rounds: 500 },
  { bytes: 1024 * 1024, rounds: 100 },
];

const ECHO = ["-e", "process.stdin.pipe(process.stdout)"];

const lineOf = (message: object) => Buffer.from(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

function chunkOf(bytes: number): Buffer {
  const content = { type: "text", text: "".padEnd(bytes, "The picker weighs the early pears.\n") };
  const update = { sessionUpdate: "agent_message_chunk", content };
  return lineOf({ method: "session/update", params: { sessionId: "bench", update } });
}

function startEcho(args: string[], home: string) {
  const child = spawn(process.execPath, args, { env: { HOME: home }, stdio: ["pipe", "pipe", "inherit"] });
  let owed = 0;
  let arrived = () => {};
  child.stdout.on("data", (chunk: Buffer) => {
    owed -= chunk.length;
    if (owed <= 0) arrived();
  });
  const closed = once(child, "close");
  return {
    /** Milliseconds until the line has come back. */
    roundTrip(line: Buffer): Promise<number> {
      const start = performance.now();
      owed = line.length;
      child.stdin.write(line);
      return new Promise((resolve) => {
        arrived = () => resolve(performance.now() - start);
      });
    },
    close() {
      child.stdin.end();
      return closed;
    },
  };
}

/**
 * Sends answer chunks to an agent that echoes them, directly and through the built relay by turns. They
 * belong to an open session on the baseline path, which is the most work the relay does for a message.
 */
export async function measureRelayLatency(): Promise<RelayLatency[]> {
  const home = mkdtempSync(join(tmpdir(), "brimful-bench-"));
  const direct = startEcho(ECHO, home);
  const relayed = startEcho([...RELAY_ARGS, process.execPath, ...ECHO], home);
  try {
    // It is never answered, so the relay counts the session and adds no lines of its own.
    await relayed.roundTrip(lineOf({ id: 1, method: "session/load", params: { sessionId: "bench" } }));
    const results: RelayLatency[] = [];
    for (const { bytes, rounds } of SIZES) {
      const line = chunkOf(bytes);
      const times = { direct: [] as number[], relayed: [] as number[] };
      for (let round = 0; round < rounds; round++) {
        times.direct.push((await direct.roundTrip(line)) / 2);
        times.relayed.push((await relayed.roundTrip(line)) / 2);
      }
      const [directMs, relayedMs] = [quantile(times.direct, 0.5), quantile(times.relayed, 0.5)];
      results.push({ bytes, directMs, relayedMs, addedMs: relayedMs - directMs });
    }
    return results;
  } finally {
    await Promise.all([direct.close(), relayed.close()]);
    rmSync(home, { recursive: true, force: true });
  }
}
