export { claudeCode } from "./agent.ts";
export * from "./status-line.ts";
