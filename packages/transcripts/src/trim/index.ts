export { Edits } from "./edits.ts";
export { isMarked, marked } from "./mark.ts";
export { mediaFilesIn } from "./media-files.ts";
export type { Copy, CopyRequest, Trimmer } from "./trimmer.ts";
