export { shareable } from "@brimful/core";
export type { AgentName, ContextBreakdown, ContextReport, Evidence, Row } from "@brimful/protocol";
export { TranscriptError } from "@brimful/transcripts";
export { readContextReport, type SessionQuery } from "./read-session.ts";
