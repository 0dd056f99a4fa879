export { type CacheHints, COLD, LONG_CACHE_MS, SHORT_CACHE_MS } from "./cache.ts";
export * from "./footer.ts";
export * from "./footer-line.ts";
export * from "./wording.ts";
