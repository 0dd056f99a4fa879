export { claudeCode } from "./agent.ts";
export { canonicalModel } from "./limits.ts";
export { shownWindow } from "./shown-window.ts";
export * from "./status-line.ts";
