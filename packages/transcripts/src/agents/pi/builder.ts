import type { JsonObject } from "../../json.ts";
import { type BuilderOptions, type Reply, TranscriptBuilder } from "../../testing/builder.ts";

export interface PiOptions extends BuilderOptions {
  /** Version 1 has no ids. */
  version?: 1 | 3;
}

export class PiBuilder extends TranscriptBuilder {
  /** The parent of the next entry. Setting it to an earlier entry's id starts a branch. */
  leaf: string | null = null;
  readonly #isTree: boolean;

  constructor(options: PiOptions = {}) {
    super(options, "claude-sonnet-4-6");
    this.#isTree = options.version !== 1;
    const version = this.#isTree ? 3 : undefined;
    this.raw({ type: "session", version, id: this.id, timestamp: this.tick(), cwd: this.cwd });
  }

  entry(fields: JsonObject): this {
    const id = `entry-${this.records.length}`;
    this.raw({ ...(this.#isTree && { id, parentId: this.leaf }), timestamp: this.tick(), ...fields });
    this.leaf = id;
    return this;
  }

  message(message: JsonObject): this {
    return this.entry({ type: "message", message: { timestamp: this.now, ...message } });
  }

  user(text: string): this {
    return this.message({ role: "user", content: [{ type: "text", text }] });
  }

  assistant(reply: Reply, fields: JsonObject = {}): this {
    const {
      input,
      output = 0,
      thinkingTokens,
      cached = 0,
      thinking,
      text,
      calls = [],
      model = this.model,
    } = reply;
    const content = [
      ...(thinking === undefined ? [] : [{ type: "thinking", thinking }]),
      ...(text === undefined ? [] : [{ type: "text", text }]),
      ...calls.map(({ id, name, input }) => ({ type: "toolCall", id, name, arguments: input })),
    ];
    const usage = {
      input: input - cached,
      cacheRead: cached,
      cacheWrite: 0,
      output,
      reasoning: thinkingTokens,
    };
    const stopReason = calls.length > 0 ? "toolUse" : "stop";
    return this.message({
      role: "assistant",
      provider: "example",
      model,
      content,
      usage,
      stopReason,
      ...fields,
    });
  }

  result(toolCallId: string, text: string): this {
    return this.message({ role: "toolResult", toolCallId, content: [{ type: "text", text }] });
  }

  /** `firstKept` is an entry's id, or in version 1 its index. */
  compaction(summary: string, firstKept?: string | number): this {
    const field = this.#isTree ? "firstKeptEntryId" : "firstKeptEntryIndex";
    return this.entry({ type: "compaction", summary, [field]: firstKept });
  }
}
