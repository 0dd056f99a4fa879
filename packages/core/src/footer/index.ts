export { type CacheHints, COLD, LONG_CACHE_MS, SHORT_CACHE_MS } from "./cache.ts";
export * from "./footer.ts";
export * from "./footer-line.ts";
export type { LineFigures } from "./footer-parts.ts";
export * from "./part-names.ts";
export type { PlanLimit } from "./plan-limits.ts";
export * from "./wording.ts";
