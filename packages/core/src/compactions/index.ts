export * from "./receipts.ts";
export * from "./wording.ts";
