import type { Tokenizer } from "../estimate/estimator.ts";
import { familyOf } from "../estimate/families.ts";
import { sumOf } from "./apportion.ts";
import type { Calibration } from "./calibration.ts";
import type { Block } from "./events.ts";
import { type Item, isStep } from "./item.ts";
import type { Snapshot } from "./snapshot.ts";
import { TextCounts } from "./text-counts.ts";

const NOTICEABLE_SHARE = 0.01;

/**
 * Decides which texts are worth counting with GPT's real tokenizer, the only one that is public. It is slow
 * to load and to run, and a text must be kept in memory until then.
 */
export class TokenizerPolicy {
  readonly texts = new TextCounts();
  /** Whether the latest model, and whether any model so far, is counted with it. */
  #isGpt = true;
  #hasGpt = false;
  #lastModel: string | null | undefined;
  /** Whether the system prompt and tools have been read, and a request with them reported. */
  #startUp: "unrecorded" | "recorded" | "reported" = "unrecorded";
  /** How many items came before the first response. */
  #openingItems: number | null = null;

  /** `start` is the calibration at the checkpoint that reading began at. */
  constructor(start?: Calibration) {
    if (!start) return;
    this.#lastModel = start.model;
    this.#isGpt = this.#hasGpt = start.family === "gpt";
  }

  /** Whether the items' counts would be better with `setTokenizer`. */
  get wantsTokenizer(): boolean {
    return this.#hasGpt && !this.texts.hasTokenizer;
  }

  /**
   * Whether the tokenizer could move the snapshot's total by 1%. Up to the last request it only changes how
   * a reported figure is split. An estimate after that is taken to be off by up to its own size.
   */
  couldMoveTotal({ changes, responses, costs, holdings, earlier }: Snapshot): boolean {
    if (!this.wantsTokenizer) return false;
    const pending = changes.slice(changes.findLastIndex((change) => isStep(change, responses)) + 1);
    // What these take away is a part of the split.
    if (pending.some(({ type }) => type === "compaction" || type === "removal")) return true;
    const items = pending.flatMap((change) => (change.type === "item" ? change.item : []));
    const estimated = items.filter(({ response }) => !responses[response ?? -1]?.usage?.isOutputExact);
    // So is the thinking that a prompt may drop, of which a checkpoint does not say how much there was.
    const isPrompted = pending.some(({ type }) => type === "turn");
    if (isPrompted && earlier.requests > 0) return true;
    const thinking = isPrompted ? costs.filter((cost) => cost?.item.category === "thinking") : [];
    // The session's scale may have shrunk an estimate, and is itself learned differently with the tokenizer.
    const uncertain = sumOf(estimated, ({ id, gpt }) => Math.max(gpt, costs[id]?.tokens ?? 0));
    return uncertain + sumOf(thinking, (cost) => cost?.tokens ?? 0) > holdings.total * NOTICEABLE_SHARE;
  }

  get keepsTexts(): boolean {
    return this.#isGpt;
  }

  setTokenizer(tokenizer: Tokenizer): void {
    this.texts.setTokenizer(tokenizer);
  }

  /** Does a slice of the tokenizing that a snapshot would do at once. Returns whether there is more. */
  countAhead(characters: number): boolean {
    return this.texts.countAhead(characters);
  }

  noteItem(item: Item, block: Block): void {
    if (item.afterCompaction === "stays" && this.#startUp === "unrecorded") this.#startUp = "recorded";
    if (this.#isGpt || this.#startUp === "recorded") this.texts.keep(item, block);
  }

  noteResponse(itemsSoFar: number): void {
    this.#openingItems ??= itemsSoFar;
  }

  noteNextModel(model: string): void {
    this.#hasGpt ||= familyOf(model) === "gpt";
  }

  /**
   * Only the first request, or the first with a recorded start-up, can show that a model is not what its
   * name says. `replay` anchors it.
   */
  noteRequest(model: string | null, replay: () => void): void {
    const isFirst = this.#lastModel === undefined || this.#startUp === "recorded";
    if (this.#startUp === "recorded") this.#startUp = "reported";
    if (!isFirst && model === this.#lastModel) return;
    const family = familyOf(model) ?? "gpt";
    if (isFirst || family !== familyOf(this.#lastModel ?? null)) {
      this.#isGpt = family === "gpt" || (isFirst && this.#lastStepNeedsTexts(replay));
    }
    this.#hasGpt ||= this.#isGpt;
    this.#lastModel = model;
  }

  /** The opening items are counted for good, as the start-up cost is what they leave over. */
  noteCompaction(isKept: (item: Item) => boolean): void {
    const opening = this.#openingItems ?? 0;
    this.texts.forget((item) => item.id >= opening && item.afterCompaction !== "stays" && !isKept(item));
  }

  /** A replay keeps the steps before the last, so a second one asks only for what the last needs. */
  #lastStepNeedsTexts(replay: () => void): boolean {
    replay();
    return this.texts.areNeededBy(replay);
  }
}
