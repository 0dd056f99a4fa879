import { Writable } from "node:stream";
import { MESSAGE_LIMIT } from "./line-splitter.ts";
import type { ReadAhead } from "./read-ahead.ts";

/** A long line is written in slices, so that an agent that reads slowly is seen to read. */
const SLICE_BYTES = 64 * 1024;

const CHECK_MS = 500;
const STALL_LIMIT_MS = 3000;

export interface AgentInputOptions {
  stdin: Writable;
  fromClient: ReadAhead;
  /** Whether the agent may only be waiting for its own output to be read. */
  isHeldUp(): boolean;
  /** The agent has stopped reading, and its client has gone or can send no more. */
  onStuck(): void;
}

/**
 * Writes to an agent, and notices one that will never read again. The end of the client's input lies behind
 * all that the agent has not taken, so while the agent takes nothing, the client is read ahead to find it.
 */
export function agentInput({ stdin, fromClient, isHeldUp, onStuck }: AgentInputOptions): Writable {
  async function writeSlice(slice: Buffer): Promise<void> {
    let stalledMs = 0;
    const timer = setInterval(() => {
      const isStalled = !isHeldUp();
      if (isStalled) fromClient.setLimit(MESSAGE_LIMIT);
      // The agent's time runs from when the client can send no more, however long it paused before.
      stalledMs = isStalled && (fromClient.hasEnded || fromClient.isFull) ? stalledMs + CHECK_MS : 0;
      if (stalledMs < STALL_LIMIT_MS) return;
      clearInterval(timer);
      onStuck();
    }, CHECK_MS);
    await new Promise((resolve) => stdin.write(slice, resolve));
    clearInterval(timer);
    fromClient.setLimit(0);
  }

  return new Writable({
    async writev(lines, done) {
      const chunks = lines.map(({ chunk }): Buffer => chunk);
      const bytes = chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
      for (let at = 0; at < bytes.length && stdin.writable; at += SLICE_BYTES)
        await writeSlice(bytes.subarray(at, at + SLICE_BYTES));
      if (!stdin.writable) fromClient.discard();
      done();
    },
  });
}
