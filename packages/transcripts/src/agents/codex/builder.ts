import type { JsonObject } from "../../json.ts";
import { type BuilderOptions, type Reply, TranscriptBuilder } from "../../testing/builder.ts";

export interface CodexOptions extends BuilderOptions {
  window?: number;
  baseInstructions?: string;
  /** Further fields of the header. */
  meta?: JsonObject;
}

export function codexMessage(role: string, text: string): JsonObject {
  return {
    type: "message",
    role,
    content: [{ type: role === "assistant" ? "output_text" : "input_text", text }],
  };
}

export class CodexBuilder extends TranscriptBuilder {
  readonly #window: number;
  #total = 0;
  /** Codex writes a response's usage after the output of the tools that it called. */
  #held: { reply: Reply; calls: number } | null = null;

  constructor(options: CodexOptions = {}) {
    super(options, "gpt-5.6-sol");
    this.#window = options.window ?? 258_400;
    const base_instructions = { text: options.baseInstructions ?? "You write code." };
    this.line("session_meta", { id: this.id, cwd: this.cwd, base_instructions, ...options.meta });
  }

  line(type: string, payload: JsonObject): this {
    return this.raw({ ordinal: this.records.length, timestamp: this.tick(), type, payload });
  }

  item(payload: JsonObject): this {
    return this.line("response_item", payload);
  }

  event(type: string, fields: JsonObject = {}): this {
    return this.line("event_msg", { type, ...fields });
  }

  user(text: string): this {
    this.event("task_started", { model_context_window: this.#window }).line("turn_context", {
      model: this.model,
    });
    return this.item(codexMessage("user", text)).event("user_message", { message: text });
  }

  assistant(reply: Reply): this {
    const { thinking, text, calls = [] } = reply;
    if (reply.model) this.model = reply.model;
    if (reply.model) this.line("turn_context", { model: reply.model });
    if (thinking !== undefined)
      this.item({ type: "reasoning", summary: [{ type: "summary_text", text: thinking }] });
    if (text !== undefined)
      this.event("agent_message", { message: text }).item(codexMessage("assistant", text));
    for (const { id, name, input } of calls) {
      this.item({ type: "function_call", call_id: id, name, arguments: JSON.stringify(input) });
    }
    this.#held = { reply, calls: calls.length };
    return calls.length > 0 ? this : this.usage(reply).event("task_complete");
  }

  result(callId: string, output: string): this {
    this.item({ type: "function_call_output", call_id: callId, output });
    return this.#held && --this.#held.calls === 0 ? this.usage(this.#held.reply) : this;
  }

  usage({ input, output = 0, thinkingTokens = 0, cached = 0 }: Reply): this {
    this.#total += input + output;
    const last_token_usage = {
      input_tokens: input,
      cached_input_tokens: cached,
      output_tokens: output,
      reasoning_output_tokens: thinkingTokens,
    };
    const total_token_usage = { total_tokens: this.#total };
    return this.event("token_count", {
      info: { last_token_usage, total_token_usage, model_context_window: this.#window },
    });
  }

  /** `summary` stands for the encrypted summary. `kept` are the messages that are written again. */
  compaction(summary: string, kept: JsonObject[] = []): this {
    const replacement_history = [...kept, { type: "compaction", encrypted_content: summary }];
    return this.line("compacted", { message: "", replacement_history }).usage({ input: 0 });
  }
}
