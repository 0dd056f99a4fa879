import type { Operation } from "@brimful/core";
import { stringOf } from "../json.ts";

/** `offset` is the number of the first line, where the call gives one. */
export function reading(path: unknown, offset?: unknown, lineNumber: RegExp | null = null): Operation[] {
  const firstLine = typeof offset === "number" ? Math.max(1, Math.floor(offset)) : 1;
  return typeof path === "string" && path !== "" ? [{ type: "read", path, firstLine, lineNumber }] : [];
}

export function writing(path: unknown): Operation[] {
  return typeof path === "string" && path !== "" ? [{ type: "write", path }] : [];
}

export function running(command: unknown, folder?: unknown): Operation[] {
  return [{ type: "command", command: stringOf(command) ?? "", folder: stringOf(folder) || undefined }];
}
