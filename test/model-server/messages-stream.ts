import { randomUUID } from "node:crypto";
import type { Reply, Stream, StreamEvent, Usage } from "./reply.ts";
import { seal } from "./sealed-thinking.ts";

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll("-", "").slice(0, 24)}`;

export function messagesStream(model: string, reply: Reply, usage: Usage): Stream {
  const blocks: { start: object; deltas: object[] }[] = [];
  if (reply.thinking) {
    blocks.push({
      start: { type: "thinking", thinking: "", signature: "" },
      deltas: [
        { type: "thinking_delta", thinking: reply.thinking },
        { type: "signature_delta", signature: seal(reply.thinking) },
      ],
    });
  }
  if (reply.text) {
    blocks.push({ start: { type: "text", text: "" }, deltas: [{ type: "text_delta", text: reply.text }] });
  }
  for (const call of reply.toolCalls ?? []) {
    if ("code" in call) throw new Error("The Messages API has no custom tool calls.");
    blocks.push({
      start: { type: "tool_use", id: newId("toolu"), name: call.name, input: {} },
      deltas: [{ type: "input_json_delta", partial_json: JSON.stringify(call.input) }],
    });
  }

  // Spread over all three fields, so that a reader that forgets one is caught.
  const uncached = Math.min(3, usage.inputTokens);
  const written = Math.floor((usage.inputTokens - uncached) / 4);
  const input = {
    input_tokens: uncached,
    cache_creation_input_tokens: written,
    cache_read_input_tokens: usage.inputTokens - uncached - written,
  };
  const message = { id: newId("msg"), type: "message", role: "assistant", model, content: [] };
  return {
    content: [
      {
        type: "message_start",
        message: { ...message, stop_reason: null, usage: { ...input, output_tokens: 1 } },
      },
      ...blocks.flatMap(({ start, deltas }, index): StreamEvent[] => [
        { type: "content_block_start", index, content_block: start },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
    ],
    closing: [
      {
        type: "message_delta",
        delta: { stop_reason: reply.toolCalls?.length ? "tool_use" : "end_turn", stop_sequence: null },
        usage: {
          ...input,
          output_tokens: usage.outputTokens,
          output_tokens_details: { thinking_tokens: usage.thinkingTokens },
        },
      },
      { type: "message_stop" },
    ],
  };
}
