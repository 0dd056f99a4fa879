import { readSettings } from "@brimful/agent";
import type { Terminal } from "@brimful/core";

/** Piped output has no edge to fit, and no colour. */
export function terminal(): Terminal {
  const { isTTY, columns } = process.stdout;
  const { NO_COLOR, TERM } = process.env;
  return { width: isTTY ? columns || 80 : 200, hasColour: isTTY === true && !NO_COLOR && TERM !== "dumb" };
}

export function printLines(lines: readonly string[]): void {
  process.stdout.write(`${lines.join("\n")}\n`);
}

/** JSON escapes the first set of control characters, but a terminal also obeys the second. */
export function printJson(value: unknown): void {
  const json = JSON.stringify(value, null, 2);
  printLines([json.replace(/[\u007f-\u009f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`)]);
}

/** The settings, after saying why if they cannot be used. */
export function warnOfSettings() {
  const { settings, problem } = readSettings(process.env);
  if (problem) console.error(`brimful: ${problem}`);
  return settings;
}
