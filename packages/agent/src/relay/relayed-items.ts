import {
  type Block,
  type Category,
  type Item,
  isConversation,
  Ledger,
  labelOf,
  mediaTokens,
  sumOf,
} from "@brimful/core";
import { CHARACTERS_PER_TOKEN, estimateJsonTokens, estimateTokens } from "@brimful/core/baseline";
import { BODY_LIMIT } from "@brimful/core/commands";
import { type Content, contentOf, jsonOf, type ToolCall, toolCallSchema } from "./acp-content.ts";
import type { Fields } from "./messages.ts";

const CHUNK_CATEGORIES = new Map<unknown, Category>([
  ["user_message_chunk", "userInput"],
  ["agent_message_chunk", "answers"],
  ["agent_thought_chunk", "thinking"],
]);

/** A label is taken from no more than this much of a text. */
export const LABEL_SOURCE = 400;

/** How many of the latest items keep their text. Older ones keep their label and their tokens. */
const KEPT_TEXTS = 1000;

interface Kept {
  item: Item;
  /** Its text is cut to what can be shown. `tokens` is for the whole. */
  block: Block;
  tokens: number;
}

const tokensOf = ({ text, media }: Content) =>
  estimateTokens(text) + sumOf(media, (image) => mediaTokens(image, "claude"));

/** The reader for an agent without a transcript: it makes items of the messages that were relayed. */
export class RelayedItems {
  readonly ledger = new Ledger();
  /** By item id, which is also the record's number. */
  readonly kept: Kept[] = [];
  /** The message that further chunks belong to. */
  #streaming: { kept: Kept; messageId: unknown; length: number } | null = null;
  readonly #calls = new Map<string, { kept: Kept; call: ToolCall }>();
  readonly #summaries = new Map<unknown, string>();
  #lastCompaction: unknown = null;

  add(block: Block, tokens: number): Kept {
    const { ledger } = this;
    const record = this.kept.length;
    const shown = { ...block, text: block.text?.slice(0, BODY_LIMIT) ?? null };
    // The ledger would hold every text for a tokenizer until it learns the model, which it never does here.
    ledger.apply({ type: "item", block: { ...block, text: block.text && "" }, record, part: 0 }, record);
    const kept = { item: ledger.items[record] as Item, block: shown, tokens };
    kept.item.characters = block.text?.length ?? null;
    this.kept.push(kept);
    const old = this.kept[record - KEPT_TEXTS];
    if (old && isConversation(old.item)) old.block.text = null;
    this.#streaming = null;
    return kept;
  }

  readPrompt(prompt: unknown): void {
    this.#addContent("userInput", contentOf(prompt));
  }

  readUpdate(update: Fields): void {
    const kind = update.sessionUpdate;
    const category = CHUNK_CATEGORIES.get(kind);
    if (category) this.#readChunk(category, contentOf(update.content), update.messageId);
    else if (kind === "tool_call" || kind === "tool_call_update") this.#readToolCall(update);
    else if (kind === "compaction_update" || kind === "compaction_summary_chunk")
      this.#readCompaction(update);
  }

  #addContent(category: Category, content: Content): Kept {
    return this.add({ category, label: labelOf(content.text), text: content.text }, tokensOf(content));
  }

  #readChunk(category: Category, content: Content, messageId: unknown): void {
    const open = this.#streaming;
    if (open?.kept.item.category !== category || open.messageId !== messageId) {
      this.#streaming = { kept: this.#addContent(category, content), messageId, length: content.text.length };
      return;
    }
    const { kept } = open;
    // Rounding each chunk by itself would count a stream of single letters as nothing.
    kept.tokens += content.text.length / CHARACTERS_PER_TOKEN + tokensOf({ ...content, text: "" });
    if (open.length < BODY_LIMIT) kept.block.text += content.text;
    if (open.length < LABEL_SOURCE) kept.item.label = labelOf(kept.block.text ?? "");
    open.length += content.text.length;
    kept.item.characters = open.length;
  }

  /** Each update states only what has changed. */
  #readToolCall(update: Fields): void {
    const stated = toolCallSchema.safeParse(update).data;
    if (!stated) return;
    const callId = stated.toolCallId;
    const open = this.#calls.get(callId);
    if (!open && update.sessionUpdate !== "tool_call") return;
    const changes = Object.entries(stated).filter(([, value]) => value !== undefined && value !== null);
    const call: ToolCall = { ...open?.call, ...Object.fromEntries(changes), toolCallId: callId };
    const group = labelOf(call.name ?? call.kind ?? "Tool");
    const kept = open?.kept ?? this.add({ category: "toolCalls", group, label: "", text: "", callId }, 0);
    kept.item.label = labelOf(call.title ?? group);
    kept.block.text = jsonOf(call.rawInput ?? call.title).slice(0, BODY_LIMIT);
    kept.tokens = estimateJsonTokens(call.rawInput ?? call.title);
    this.#calls.set(callId, { kept, call });
    if (call.status !== "completed" && call.status !== "failed") return;
    this.#calls.delete(callId);
    const shown = contentOf(call.content);
    const output = tokensOf(shown) > 0 ? shown : { text: jsonOf(call.rawOutput), media: [] };
    const outcome = call.status === "failed" ? "failed" : "done";
    this.add({ category: "toolOutput", label: "", text: output.text, callId, outcome }, tokensOf(output));
  }

  #readCompaction({ compactionId, status, summary, content }: Fields): void {
    if (compactionId === this.#lastCompaction) return;
    const text =
      contentOf(summary).text || (this.#summaries.get(compactionId) ?? "") + contentOf(content).text;
    this.#summaries.set(compactionId, text);
    if (status !== "completed") return;
    this.#summaries.clear();
    this.#lastCompaction = compactionId;
    this.ledger.apply({ type: "compaction", kept: {}, at: null }, this.kept.length);
    this.#addContent("compactionSummaries", { text, media: [] });
  }
}
