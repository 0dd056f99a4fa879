export { CountError } from "./count-error.ts";
export { type AskForCount, countedTokensOf, countSegments } from "./count-segments.ts";
export { countingLabel, countingNote } from "./note.ts";
export { planCount } from "./plan.ts";
export type { CountRequest, Tool } from "./requests.ts";
export { shareCounts } from "./share.ts";
