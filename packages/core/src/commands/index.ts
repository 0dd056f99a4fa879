export { jsonText } from "../terminal/json-text.ts";
export { viewLines, viewText } from "../terminal/view-lines.ts";
export * from "./memory-view.ts";
export * from "./parse.ts";
export * from "./prompt-view.ts";
export * from "./report-views.ts";
export { type ContextSource, displayBody, type Size } from "./source.ts";
export * from "./subcommands.ts";
export * from "./tools-view.ts";
