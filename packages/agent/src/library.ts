export type { AgentName, ContextBreakdown, ContextReport, Evidence, Row } from "@brimful/protocol";
export type { PiTool } from "@brimful/transcripts";
export { TranscriptError } from "@brimful/transcripts";
export type { PiPromptOptions, PiReportApi, PiReportContext } from "./pi/host.ts";
export { buildContextReport, type ContextReportSnapshot, getContextReportSnapshot } from "./pi/snapshot.ts";
export { readContextReport, type SessionQuery } from "./read-session.ts";
export { shareable } from "./shareable.ts";
