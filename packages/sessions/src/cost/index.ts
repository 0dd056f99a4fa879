export * from "./list-prices.ts";
export * from "./session-cost.ts";
