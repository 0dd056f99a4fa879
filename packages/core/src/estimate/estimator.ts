import type { Block } from "../ledger/events.ts";
import { FAMILIES, type Family } from "./families.ts";
import { countFeatures, FEATURES, type Feature } from "./features.ts";
import { mediaTokens } from "./media.ts";
import fitted from "./weights.json" with { type: "json" };

/** What a provider wraps around a block. `reply` is paid once by whatever follows a response. */
export const FRAMES = [
  "message",
  "answer",
  "thinking",
  "toolCall",
  "argument",
  "toolOutput",
  "reply",
] as const;
export type Frame = (typeof FRAMES)[number];

export interface FamilyWeights {
  features: Record<Feature, number>;
  frames: Record<Frame, number>;
  /** Hidden thinking, from the length of its signature. */
  signature: { perCharacter: number; base: number };
}
export type Weights = Record<Family, FamilyWeights>;
export const WEIGHTS: Weights = fitted;

/** Counts a text exactly for GPT models. */
export type Tokenizer = (text: string) => number;

export type Sizes = Record<Family, number>;

/** A block's text and its part of a shared heading, by any measure of text. */
export function measureText(
  block: Pick<Block, "text" | "shared">,
  measure: (text: string) => number,
): number {
  const own = block.text === null ? 0 : measure(block.text);
  return block.shared ? own + measure(block.shared.text) / block.shared.among : own;
}

export function createEstimator(weights: Weights) {
  const vectors = FAMILIES.map((family) => FEATURES.map((feature) => weights[family].features[feature]));
  const counts = new Int32Array(FEATURES.length);

  function add(sizes: Sizes, text: string, share: number): void {
    countFeatures(text, counts);
    FAMILIES.forEach((family, index) => {
      const vector = vectors[index] as number[];
      let sum = 0;
      for (let at = 0; at < vector.length; at++) sum += (vector[at] as number) * (counts[at] as number);
      sizes[family] += sum * share;
    });
  }

  /** The block's text in every family, since the model that will receive it may not be known yet. */
  return function estimateText(block: Pick<Block, "text" | "shared">): Sizes {
    const sizes = { claude: 0, claude47: 0, gpt: 0 };
    if (block.text !== null) add(sizes, block.text, 1);
    if (block.shared) add(sizes, block.shared.text, 1 / block.shared.among);
    return sizes;
  };
}

/** What a block costs besides its text. */
export function overheadTokens(
  block: Pick<Block, "frame" | "argumentCount" | "media">,
  family: Family,
  weights: Weights,
): number {
  const { frames } = weights[family];
  let tokens = (block.frame ? frames[block.frame] : 0) + (block.argumentCount ?? 0) * frames.argument;
  for (const media of block.media ?? []) tokens += mediaTokens(media, family);
  return tokens;
}
