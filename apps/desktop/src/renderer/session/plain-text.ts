import stripAnsi from "strip-ansi";

/** Drops terminal escapes, and every control character but tabs and line feeds. */
export function plainText(text: string): string {
  return stripAnsi(text).replace(/[^\P{Cc}\t\n]/gu, "");
}
