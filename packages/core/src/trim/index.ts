export * from "./plan.ts";
export * from "./plan-lines.ts";
export * from "./stubs.ts";
