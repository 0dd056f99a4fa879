export { withEvidence } from "./evidence.ts";
