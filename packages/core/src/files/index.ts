export * from "./files.ts";
export type { AnalysisSource } from "./source.ts";
export * from "./wording.ts";
