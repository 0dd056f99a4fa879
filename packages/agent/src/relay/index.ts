export { type AgentChild, type AgentExit, runInTerminal } from "./agent-child.ts";
export { MESSAGE_LIMIT } from "./line-splitter.ts";
export { Relay, type RelayOptions } from "./relay.ts";
export { type RelayAgentOptions, type RelayedAgent, relayAgent } from "./relay-agent.ts";
export type { RelayedSession } from "./session-figures.ts";
