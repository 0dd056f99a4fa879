import type { ToolKind } from "@brimful/core";

/** The kind of each of an agent's tools, by name. A tool that no analysis looks at is left out. */
export type ToolKinds = ReadonlyMap<string, ToolKind>;

export function toolKinds(names: Partial<Record<ToolKind, readonly string[]>>): ToolKinds {
  const kinds = Object.entries(names) as [ToolKind, readonly string[]][];
  return new Map(kinds.flatMap(([kind, tools]) => tools.map((tool) => [tool, kind] as const)));
}
