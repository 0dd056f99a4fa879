import { randomUUID } from "node:crypto";
import type { Reply, Stream, StreamEvent, ToolCall, Usage } from "./reply.ts";
import { seal } from "./sealed-thinking.ts";

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll("-", "").slice(0, 24)}`;

function callItem(call: ToolCall) {
  const shared = { call_id: newId("call"), name: call.name, status: "completed" };
  if ("code" in call) return { type: "custom_tool_call", id: newId("ctc"), ...shared, input: call.code };
  if (call.name === "tool_search") {
    return {
      type: "tool_search_call",
      id: newId("tsc"),
      ...shared,
      execution: "client",
      arguments: call.input,
    };
  }
  const { namespace, input } = call;
  return { type: "function_call", id: newId("fc"), ...shared, namespace, arguments: JSON.stringify(input) };
}

export function responsesStream(model: string, reply: Reply, usage: Usage): Stream {
  const response = { id: newId("resp"), object: "response", model };
  const content: StreamEvent[] = [{ type: "response.created", response }];
  const output: object[] = [];
  const add = (item: object, opening: object = item, ...deltas: StreamEvent[]) => {
    const output_index = output.push(item) - 1;
    content.push(
      { type: "response.output_item.added", output_index, item: opening },
      ...deltas.map((delta) => ({ ...delta, output_index })),
      { type: "response.output_item.done", output_index, item },
    );
  };

  if (reply.thinking) {
    const summary = [{ type: "summary_text", text: reply.thinking.slice(0, 60) }];
    add({ type: "reasoning", id: newId("rs"), summary, encrypted_content: seal(reply.thinking) });
  }
  if (reply.text) {
    const message = { type: "message", id: newId("msg"), role: "assistant" };
    add(
      {
        ...message,
        status: "completed",
        content: [{ type: "output_text", text: reply.text, annotations: [] }],
      },
      { ...message, status: "in_progress", content: [] },
      { type: "response.output_text.delta", item_id: message.id, content_index: 0, delta: reply.text },
    );
  }
  for (const call of reply.toolCalls ?? []) add(callItem(call));

  const reported = {
    input_tokens: usage.inputTokens,
    // Not zero, so that a reader that adds it to the input is caught.
    input_tokens_details: { cached_tokens: Math.floor(usage.inputTokens / 2) },
    output_tokens: usage.outputTokens,
    output_tokens_details: { reasoning_tokens: usage.thinkingTokens },
    total_tokens: usage.inputTokens + usage.outputTokens,
  };
  return {
    content,
    closing: [
      { type: "response.completed", response: { ...response, status: "completed", output, usage: reported } },
    ],
  };
}
