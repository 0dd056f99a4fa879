import type { Block, ReaderMemory } from "@brimful/core";
import type { Emit } from "../../agent.ts";
import { stringOf } from "../../json.ts";

interface Shape {
  hash: unknown;
  record: number;
  blocks: Block[];
}

/** Stands for the hash where shapes were defined and none applies. */
const NO_SHAPE = "none";

/** Keeps the system prompt and the tool schemas in step with the shape that each request names. */
export class Shapes {
  readonly #byHash = new Map<unknown, Shape>();
  readonly #hashByRequest = new Map<unknown, unknown>();
  #latestHash: unknown;
  #applied: Shape | null = null;
  #isUnrecorded = false;
  /** The text in context under each key; null where a rewind has made that uncertain. */
  readonly #texts = new Map<string, string | null>();
  /** Deferred tools that were loaded, and whose schemas are still only guessed. */
  readonly #awaited = new Set<string>();
  /** The hash of the shape in force at a checkpoint. Its blocks were not read, so nothing can replace them. */
  readonly #unreadHash: string | null;

  constructor(
    private readonly emit: Emit,
    memory: ReaderMemory,
  ) {
    this.#unreadHash = stringOf(memory.shape);
    this.#latestHash = memory.latestShape ?? memory.shape;
  }

  get memory(): ReaderMemory {
    const latest = stringOf(this.#latestHash);
    const shape =
      this.#unreadHash ?? stringOf(this.#applied?.hash) ?? (this.#byHash.size > 0 ? NO_SHAPE : null);
    return { ...(shape !== null && { shape }), ...(latest !== shape && { latestShape: latest }) };
  }

  define(hash: unknown, blocks: Block[], record: number): void {
    if (!this.#byHash.has(hash)) this.#byHash.set(hash, { hash, record, blocks });
  }

  /**
   * The first request's shape applies at once, so that the meter has it while the model answers. After a
   * response without a recorded shape it waits, as that response's size already includes the start-up cost.
   */
  request(id: unknown, hash: unknown): void {
    this.#hashByRequest.set(id, hash);
    this.#latestHash = hash;
    if (this.#applied === null && !this.#isUnrecorded && this.#unreadHash === null) this.respond(id);
  }

  load(key: string): void {
    this.#awaited.add(key);
  }

  rewind(): void {
    if (this.#unreadHash !== null) this.emit({ type: "missingHistory" });
    this.#applied = null;
    for (const key of this.#texts.keys()) this.#texts.set(key, null);
  }

  respond(requestId: unknown): void {
    const hash = this.#hashByRequest.get(requestId) ?? this.#latestHash;
    const shape = this.#byHash.get(hash);
    if (this.#unreadHash !== null) {
      if (hash !== this.#unreadHash || this.#awaited.size > 0) this.emit({ type: "missingHistory" });
    } else if (shape && (shape !== this.#applied || this.#awaited.size > 0)) this.#apply(shape);
    this.#awaited.clear();
    this.#isUnrecorded = shape === undefined;
  }

  #apply(shape: Shape): void {
    const standing = new Map(
      shape.blocks.flatMap(({ key, text, afterCompaction }) => (key && afterCompaction ? [[key, text]] : [])),
    );
    const isNew = ({ key = "", text }: Block) =>
      standing.has(key) ? this.#texts.get(key) !== text : this.#awaited.has(key);
    const gone = [...this.#texts.keys()].filter((key) => !standing.has(key));
    const keys = [...gone, ...shape.blocks.filter(isNew).flatMap((block) => block.key ?? [])];
    this.emit({ type: "removal", selection: { keys } });
    shape.blocks.forEach((block, part) => {
      if (isNew(block)) this.emit({ type: "item", block, record: shape.record, part });
    });
    this.#texts.clear();
    for (const [key, text] of standing) this.#texts.set(key, text);
    this.#applied = shape;
  }
}
