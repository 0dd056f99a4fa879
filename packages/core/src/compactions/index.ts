export * from "./receipts.ts";
