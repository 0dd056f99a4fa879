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
  const [claude, claude47, gpt] = FAMILIES.map((family) =>
    Float64Array.from(FEATURES, (feature) => weights[family].features[feature]),
  ) as [Float64Array, Float64Array, Float64Array];
  const [own, heading] = [countFeatures(""), countFeatures("")];
  let headingText = "";

  function sizeBy(vector: Float64Array, among: number): number {
    let sum = 0;
    for (let at = 0; at < vector.length; at++) {
      sum += (vector[at] as number) * ((own[at] as number) + (heading[at] as number) / among);
    }
    return Math.round(sum) | 0;
  }

  /** The block's text in every family, since the model that will receive it may not be known yet. */
  return function estimateText({ text, shared }: Pick<Block, "text" | "shared">): Sizes {
    countFeatures(text ?? "", own);
    if (shared && shared.text !== headingText) {
      headingText = shared.text;
      countFeatures(headingText, heading);
    }
    const among = shared?.among ?? Number.POSITIVE_INFINITY;
    return { claude: sizeBy(claude, among), claude47: sizeBy(claude47, among), gpt: sizeBy(gpt, among) };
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
