export { claudeCode } from "./agent.ts";
export { canonicalModel } from "./limits.ts";
export { shownWindow } from "./shown-window.ts";
export * from "./status-line.ts";
export { unwrittenUsage } from "./unwritten-usage.ts";
