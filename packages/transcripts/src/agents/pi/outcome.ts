import type { Outcome } from "@brimful/core";
import type { JsonObject } from "../../json.ts";

/**
 * Pi leaves permissions to extensions, and records a blocked call as an error in the extension's words. These
 * are Pi's default, and the likes of its example's "Blocked by user".
 */
const BLOCKED =
  /^(?:Tool execution was blocked|.{0,40}\b(?:blocked|denied|rejected|declined) by (?:the )?user\b|(?:The )?user (?:blocked|denied|rejected|declined)\b)/i;

/** A command's output comes first, and how it ended last. */
export function outcomeOf(result: JsonObject, text: string): Outcome {
  if (result.isError !== true) return "done";
  const end = text.slice(-100).trimEnd();
  if (/exited with code \d+$/.test(end)) return "nonzeroExit";
  if (/(?:Command|Operation) aborted$/.test(end)) return "stopped";
  return BLOCKED.test(text) ? "rejected" : "failed";
}
