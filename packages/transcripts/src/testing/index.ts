export type { Call, Reply, TranscriptBuilder } from "./builder.ts";
export { ClaudeBuilder, type ToolSchema } from "./claude-builder.ts";
export { CodexBuilder, codexMessage } from "./codex-builder.ts";
export { PiBuilder } from "./pi-builder.ts";
export { allRows, brokenSums, NO_HOME, prose, reportOf, tokensOf } from "./report-of.ts";
