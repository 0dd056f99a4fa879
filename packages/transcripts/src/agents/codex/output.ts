import type { Output } from "@brimful/core";

/** What Codex writes above a command's output. */
const HEADER = /^(?:Command: |Chunk ID: |Exit code: |Script \w+|Wall time)[\s\S]*?\nOutput:\n/;
const TRUNCATION_HEADER = /^(?:Warning: truncated output.*\n)?Total output lines: \d+\n\n/;
const JSON_RESULT = /^(?:\{"output":|[[{\s]+"(?:chunk_id|wall_time_seconds)")/;

/** A script may print a command's whole result, with its output as a JSON string. */
function unwrapJson(body: string): string {
  const strings = Array.from(body.matchAll(/"output":\s*("[^"\\]*(?:\\.[^"\\]*)*")/g), ([, json]) => json);
  try {
    return strings.length > 0 ? (JSON.parse(`[${strings.join()}]`) as string[]).join("") : body;
  } catch {
    return body;
  }
}

export function outputOf(text: string): Output {
  let body = text.replace(HEADER, "");
  if (text.startsWith("Script ")) body = body.replace(/^\n/, "");
  if (JSON_RESULT.test(body)) body = unwrapJson(body);
  return { text: body.replace(TRUNCATION_HEADER, ""), lacksStart: false };
}
