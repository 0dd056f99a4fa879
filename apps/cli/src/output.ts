import { plainText, type Terminal } from "@brimful/core";
import { jsonText } from "@brimful/core/commands";
import { readSettings } from "@brimful/sessions";
import { folderProblems } from "@brimful/transcripts";

/** Piped output has no edge to fit, and no colour. */
export function terminal({ isTTY, columns }: NodeJS.WriteStream = process.stdout): Terminal {
  const { NO_COLOR, TERM } = process.env;
  return { width: isTTY ? columns || 80 : 200, hasColour: isTTY === true && !NO_COLOR && TERM !== "dumb" };
}

export function printLines(lines: readonly string[], stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(`${lines.join("\n")}\n`);
}

export function printJson(value: unknown): void {
  printLines([jsonText(value)]);
}

export function warnOfSettings(): void {
  const { problem } = readSettings(process.env);
  warnOf(problem ? [problem] : []);
}

/** Says each problem once. A path in one may come from a transcript. */
export function warnOf(problems: readonly string[] = []): void {
  for (const problem of new Set(problems)) console.error(`brimful: ${plainText(problem)}`);
}

export function warnOfFolders(): void {
  warnOf(folderProblems({ env: process.env, cwd: process.cwd() }));
}
