export * from "./files.ts";
export * from "./wording.ts";
