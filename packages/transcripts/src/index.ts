export type { Agent, Environment } from "./agent.ts";
export { homeOf } from "./agent-settings.ts";
export { AGENTS, ANY_AGENT } from "./agents/index.ts";
export { PI_DEFAULT_RESERVE, piReserve } from "./agents/pi/limits.ts";
export { LivePiSession } from "./agents/pi/live-session.ts";
export type { PiSetup, PiTool } from "./agents/pi/setup.ts";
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
export { recordsFrom } from "./file/records-from.ts";
export { TranscriptFile } from "./file/transcript-file.ts";
export { type JsonObject, objectOf, stringOf } from "./json.ts";
export {
  type FileChange,
  type Fragment,
  type ProposalReader,
  type StatedCall,
  statedProposal,
} from "./proposal.ts";
export { type KnownLimits, Transcript, TranscriptError } from "./transcript.ts";
export { sourceOfRecords, type TranscriptSource } from "./transcript-source.ts";
