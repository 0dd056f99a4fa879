export type { ItemSummary } from "../report/item-summary.ts";
export * from "./requests.ts";
export * from "./results.ts";
export * from "./timeline-chart.ts";
export * from "./timeline-layers.ts";
