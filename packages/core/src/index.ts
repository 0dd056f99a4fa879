export * from "./report/categories.ts";
export * from "./report/format.ts";
export * from "./report/fullness.ts";
