import type { Readable, Writable } from "node:stream";
import { type AgentChild, type AgentCommand, type AgentExit, startAgent } from "./agent-child.ts";
import { agentInput } from "./agent-input.ts";
import { pump } from "./pump.ts";
import { ReadAhead } from "./read-ahead.ts";
import { Relay, type RelayOptions } from "./relay.ts";

export interface RelayAgentOptions extends AgentCommand, Pick<RelayOptions, "onChange" | "onProblem"> {
  /** The client's lines. When they end, so does the agent's input. */
  input: Readable;
  /** Each write is one whole line. It is never ended here. */
  output: Writable;
}

export interface RelayedAgent {
  relay: Relay;
  child: AgentChild;
  /** Resolves once the agent has gone and its last line has been written to `output`. */
  exited: Promise<AgentExit>;
}

/** Starts an agent, and puts a relay between it and a client's streams. */
export function relayAgent(options: RelayAgentOptions): RelayedAgent {
  const { input, output } = options;
  const child = startAgent(options);
  let isClientGone = false;
  output.on("error", () => {
    isClientGone = true;
    child.finish();
  });
  const fromClient = new ReadAhead(input);
  const toAgent = agentInput({
    stdin: child.stdin,
    fromClient,
    isHeldUp: () => output.writableNeedDrain && !isClientGone,
    onStuck() {
      options.onProblem?.("The agent was stopped: it no longer reads its input.");
      child.stop();
    },
  });
  const relay = new Relay({
    ...options,
    toClient: (line) => void (isClientGone || output.write(line)),
    toAgent: (line) => void (toAgent.writable && toAgent.write(line)),
  });
  void pump(
    fromClient,
    (piece) => ("line" in piece ? relay.fromClient(piece.line) : relay.refuse("client", piece.head)),
    toAgent,
  ).then(() => toAgent.end(child.finish));
  const relayed = pump(
    new ReadAhead(child.stdout),
    (piece) => ("line" in piece ? relay.fromAgent(piece.line) : relay.refuse("agent", piece.head)),
    output,
  );
  const exited = Promise.all([child.exited, child.closed, relayed]).then(([exit]) =>
    relay.close().then(() => exit),
  );
  return { relay, child, exited };
}
