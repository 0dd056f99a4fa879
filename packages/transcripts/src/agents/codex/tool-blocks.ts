import type { Block, Category } from "@brimful/core";
import { findEntries, listingBlocks, under } from "../../blocks/instructions.ts";
import { definitionBlock, placeTool } from "../../blocks/tool-definitions.ts";
import { type JsonObject, objectsOf, stringOf } from "../../json.ts";

/** The subagents that can be started are listed inside `spawn_agent`'s schema, as JSON text. */
const ROLES = /Available roles:(?:[^"\\]|\\.)*/;

function withRoles(name: string, block: Block): Block[] {
  const roles = name.endsWith("spawn_agent") ? ROLES.exec(block.text ?? "")?.[0] : undefined;
  if (roles === undefined) return [block];
  const listing = findEntries(roles, /(?<=\\n)([\w-]+): \{\\n.*?\\n\}/g);
  return [
    { ...block, text: block.text?.replace(ROLES, "") ?? null },
    ...listingBlocks(listing, "Subagent list", under("subagents")),
  ];
}

/** A list of tools and of namespaces that hold tools. */
export function toolListBlocks(
  list: unknown,
  source: Category,
  isSent: (tool: JsonObject) => boolean,
): Block[] {
  const blocksOf = (tool: JsonObject, namespace: string) => {
    const prefix = namespace.startsWith("mcp__") ? `${namespace.replace(/__$/, "")}__` : "";
    const name = prefix + (stringOf(tool.name) ?? stringOf(tool.type));
    return withRoles(name, definitionBlock(name, tool, source));
  };
  return objectsOf(list).flatMap((entry) => {
    if (!Array.isArray(entry.tools))
      return isSent(entry) ? blocksOf(entry, stringOf(entry.namespace) ?? "") : [];
    const name = stringOf(entry.name) ?? "";
    const blocks = objectsOf(entry.tools)
      .filter(isSent)
      .flatMap((tool) => blocksOf(tool, name));
    const text = stringOf(entry.description);
    return text && blocks.length > 0 ? [{ ...placeTool(name, source), text }, ...blocks] : blocks;
  });
}
