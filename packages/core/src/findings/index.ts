export * from "./findings.ts";
export * from "./read-tags.ts";
export type { RecentUses } from "./unused.ts";
export { type UseKey, usesOf } from "./use.ts";
export * from "./wording.ts";
