export type { AgentFormat, Environment } from "./agent-format.ts";
export { homeOf } from "./agent-settings.ts";
export {
  asSession,
  type FoundFile,
  findFiles,
  folderProblems,
  newestSession,
  sessionsWithId,
} from "./discovery/find.ts";
export { watchTranscripts } from "./discovery/watch.ts";
export { followFile } from "./file/follow.ts";
export { MissingFileError } from "./file/open-file.ts";
export { peekHead, peekTranscript } from "./file/peek.ts";
export { TranscriptFile } from "./file/transcript-file.ts";
export { FORMATS } from "./formats.ts";
export { PI_DEFAULT_RESERVE, piReserve } from "./pi/limits.ts";
export { LivePiSession } from "./pi/live-session.ts";
export type { PiSetup, PiTool } from "./pi/setup.ts";
export { type KnownLimits, Transcript, TranscriptError } from "./transcript.ts";
export { sourceOfRecords, type TranscriptSource } from "./transcript-source.ts";
