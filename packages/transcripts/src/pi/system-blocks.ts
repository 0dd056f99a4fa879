import { type Block, labelOf } from "@brimful/core";
import { joinContent } from "../blocks/content.ts";
import { findEntries, listingBlocks, type Placement, under } from "../blocks/instructions.ts";
import { definitionBlock } from "../blocks/tool-definitions.ts";
import { type JsonObject, objectOf, objectsOf, stringOf, stringsOf } from "../json.ts";

const BUILT_IN_TOOLS = new Set(["read", "bash", "powershell", "edit", "write", "grep", "find", "ls"]);

/** The user's rules are in `project_context`. The section named `rules` is Pi's own. */
function sectionBlocks(name: string, text: string): Block[] {
  const list = (pattern: RegExp, title: string, place: (name: string) => Placement) =>
    listingBlocks(findEntries(text, pattern), title, place);
  switch (name) {
    case "project_context":
      return list(
        /<project_instructions path="([^"\n]*)">[\s\S]*?<\/project_instructions>/g,
        "Rules",
        under("rules"),
      );
    case "skills":
      return list(/<skill>\s*<name>(.*?)<\/name>[\s\S]*?<\/skill>/g, "Skill list", under("skills"));
    case "mcp_servers":
      return list(/^- (?:mcp__)?([\w.-]+).*\n/gm, "Servers", (server) => ({
        category: "mcp",
        group: labelOf(server),
        label: "Description",
      }));
    default:
      return [{ category: "systemPrompt", label: labelOf(name), text }];
  }
}

export function systemBlocks(message: JsonObject): Block[] {
  const { text } = joinContent(message.content);
  const sections = Object.entries(objectOf(message.sections)).flatMap(([name, section]) =>
    typeof section === "string"
      ? sectionBlocks(name, section).map((block) => ({ ...block, key: `section:${name}` }))
      : [],
  );
  const tools = objectsOf(message.toolsAdded).map(({ name, description, parameters }) => {
    const source = BUILT_IN_TOOLS.has(name as string) ? "builtIn" : "extension";
    return definitionBlock(stringOf(name) ?? "Tool", { name, description, parameters }, source);
  });
  const blocks = [...(text === "" ? [] : sectionBlocks("Instructions", text)), ...sections, ...tools];
  return blocks.map((block) => ({ ...block, afterCompaction: "stays" }));
}

/** The keys of the blocks that a system message replaces or takes away. */
export function patchedKeys(message: JsonObject): string[] {
  const tools = [...objectsOf(message.toolsAdded), ...objectsOf(message.toolsRemoved)].map(
    (tool) => tool.name,
  );
  return [
    ...Object.keys(objectOf(message.sections)).map((name) => `section:${name}`),
    ...stringsOf(tools).map((name) => `tool:${name}`),
  ];
}
