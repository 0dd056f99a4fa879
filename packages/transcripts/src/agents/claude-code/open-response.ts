import type { Block, Usage } from "@brimful/core";
import { type JsonObject, objectOf } from "../../json.ts";
import { statedSizeOf, usageOf } from "./usage.ts";

export const responseIdOf = (record: JsonObject) =>
  objectOf(record.message).id ?? record.requestId ?? record.uuid;

/** The latest response, which spans a line for each of its blocks. */
export class OpenResponse {
  readonly id: unknown;
  readonly #requestId: unknown;
  #usage: Usage | null = null;
  #statedSize = 0;
  #hostedCalls = 0;
  #isFollowed = false;

  constructor(first: JsonObject) {
    this.id = responseIdOf(first);
    this.#requestId = first.requestId;
  }

  /**
   * Some gateways give every response the same id. Results can come between the lines of one response,
   * but those lines then name the same request and state the same size.
   */
  owns(record: JsonObject): boolean {
    if (responseIdOf(record) !== this.id) return false;
    if (!this.#isFollowed) return true;
    if (record.requestId !== this.#requestId) return false;
    const mayGrow = this.#statedSize === 0 || (this.#hostedCalls > 0 && !this.#usage?.isOutputExact);
    return mayGrow || statedSizeOf(objectOf(record.message)) === this.#statedSize;
  }

  /** Notes a line that is sent and is not the model's. */
  follow(): void {
    this.#isFollowed = true;
  }

  /** Takes one of its lines, and returns its usage so far. */
  read(record: JsonObject, blocks: readonly Block[]): Usage | null {
    const message = objectOf(record.message);
    this.#isFollowed = false;
    this.#hostedCalls += blocks.filter((block) => block.isHosted).length;
    this.#statedSize = statedSizeOf(message) || this.#statedSize;
    this.#usage = usageOf(message, this.#usage, this.#hostedCalls);
    return this.#usage;
  }
}
