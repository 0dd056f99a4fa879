import type { Outcome } from "@brimful/core";
import { type JsonObject, stringOf } from "../../json.ts";

/** Older versions say why a call did not run only in the words that they give the model. */
const BY_WORDS: readonly [RegExp, Outcome][] = [
  [/^(?:The user doesn't want to (?:proceed|take)|User refused permission)/, "rejected"],
  [/^Permission (?:to use|for this) .*? (?:has been|was) \S*denied/s, "rejected"],
  [/^\[Request interrupted/, "stopped"],
  [/^(?:Error: )?Exit code \d/, "nonzeroExit"],
];

/** How the call ended that `result`, a part of `record`, answers. */
export function outcomeOf(result: JsonObject, record: JsonObject, text: string): Outcome {
  if (result.is_error !== true) return "done";
  // Stopping a turn is filed as the user's rejection of its calls, and only this differs.
  if (stringOf(record.toolCallEnded)?.startsWith("stopped")) return "stopped";
  const denial = stringOf(record.toolDenialKind);
  if (denial === null) return BY_WORDS.find(([words]) => words.test(text))?.[1] ?? "failed";
  return denial === "interrupted" || denial === "cancelled" ? "stopped" : "rejected";
}
