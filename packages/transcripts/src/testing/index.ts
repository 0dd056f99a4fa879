export type { Call, Reply, TranscriptBuilder } from "./builder.ts";
export { ClaudeBuilder, type ToolSchema } from "./claude-builder.ts";
export { CodexBuilder, codexMessage } from "./codex-builder.ts";
export { PiBuilder } from "./pi-builder.ts";
