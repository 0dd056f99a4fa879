/** A problem with a file that its user can act on. The message names the file and the cause. */
export class TranscriptError extends Error {}

export class MissingFileError extends TranscriptError {}
