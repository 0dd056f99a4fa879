import { imagePart, type Part, textParts, toolCategory } from "./parts.ts";
import { type Block, blocksOf, type MessagesBody, type Tool } from "./request-body.ts";
import { TEXT_SPANS } from "./spans.ts";

function schemaParts({ name, description, input_schema }: Tool): Part[] {
  return textParts(JSON.stringify({ name, description, input_schema }), toolCategory(name));
}

export function messagesParts({ system, tools = [], messages }: MessagesBody): Part[] {
  function blockParts(block: Block, spans = TEXT_SPANS): Part[] {
    switch (block.type) {
      case "text":
        return textParts(block.text ?? "", "conversation", spans);
      case "thinking":
        return textParts(block.thinking ?? "", "conversation");
      case "tool_use":
        return textParts(block.name + JSON.stringify(block.input), "conversation");
      case "tool_result":
        return blocksOf(block.content).flatMap((inner) => blockParts(inner, []));
      case "image":
        return [imagePart(block.source?.data ?? "")];
      // A deferred schema is in the request, but reaches the model only where a reference loads it.
      case "tool_reference":
        return tools
          .filter((tool) => tool.defer_loading && tool.name === block.tool_name)
          .flatMap(schemaParts);
      default:
        return textParts(JSON.stringify(block), "conversation");
    }
  }

  return [
    ...blocksOf(system).flatMap((block) => textParts(block.text ?? "", "systemPrompt", TEXT_SPANS)),
    ...tools.filter((tool) => !tool.defer_loading).flatMap(schemaParts),
    ...messages.flatMap((message) => blocksOf(message.content).flatMap((block) => blockParts(block))),
  ];
}
