import { createHash } from "node:crypto";
import {
  type FamilyWeights,
  FEATURES,
  type Feature,
  FRAMES,
  type Tokenizer,
  type Weights,
} from "@brimful/core";
import { COLUMNS, type Evidence, type Sample, textObservation } from "./observations.ts";
import { median, type Observation, type Prior, regress } from "./regression.ts";

/** Where fitting starts: a token for each word, number, mark or line, and little for what goes on with one. */
const CONTINUATIONS = new Set<Feature>([
  "letter",
  "digit",
  "rule",
  "space",
  "furtherSpace",
  "furtherLineBreak",
]);
const startOf = (feature: Feature) =>
  CONTINUATIONS.has(feature) ? 0.05 : feature === "foreignLetter" ? 0.3 : 0.8;

/** Claude's sizes against o200k's, where no transcript says better. */
const USUAL_SCALES = { claude: 1.25, claude47: 1.6 };

/** Claude spends about one token on a CJK character. Transcripts seldom hold enough of them to show it. */
const CLAUDE_CJK: Prior = { value: 1, spread: 0.05 };

const SIGNATURE_PRIORS: Prior[] = [
  { value: 0.25, spread: 0.1 },
  { value: -100, spread: 100, least: -1000 },
];

/** Encoded data is rare in transcripts and costly when it comes, so the fit is shown some. */
function encodedTexts(tokenizer: Tokenizer): Observation[] {
  const bytes = (seed: number) =>
    createHash("shake256", { outputLength: 1500 }).update(String(seed)).digest();
  return Array.from({ length: 40 }, (_, seed) =>
    textObservation(bytes(seed).toString(seed % 4 ? "base64" : "hex"), tokenizer),
  );
}

function weightsOf(values: readonly number[]): FamilyWeights {
  const pick = <Name extends (typeof COLUMNS)[number]>(names: readonly Name[]) =>
    Object.fromEntries(
      names.map((name) => [name, Number(values[COLUMNS.indexOf(name)]?.toFixed(4))]),
    ) as Record<Name, number>;
  return { features: pick(FEATURES), frames: pick(FRAMES), signature: pick(["perCharacter", "base"]) };
}

/** A plain message's frame is a few tokens. Given room, it soaks up reminders that were not recorded. */
const framePriors = (value: number): Prior[] =>
  FRAMES.map((frame) => (frame === "message" ? { value: 4, spread: 1 } : { value, spread: value }));

/** GPT's text is counted exactly, so its reported figures have only the frames to teach. */
function fitGpt(samples: readonly Sample[], features: readonly number[]): FamilyWeights {
  const framing = samples.map(({ counts, tokens, gptTokens }) => ({
    counts: [gptTokens, ...counts.slice(FEATURES.length)],
    tokens,
  }));
  const [, ...rest] = regress(framing, [{ value: 1, spread: 1e-6 }, ...framePriors(5), ...SIGNATURE_PRIORS]);
  return weightsOf([...features, ...rest]);
}

function fitClaude(
  samples: readonly Sample[],
  gpt: readonly number[],
  usual: number,
  encoded: Observation[],
) {
  const large = samples.filter(({ gptTokens, counts }) => gptTokens > 500 && counts.at(-1) === 0);
  const scale = median(large.map(({ tokens, gptTokens }) => tokens / gptTokens)) ?? usual;
  const priors = FEATURES.map((feature, at): Prior => {
    const value = (gpt[at] as number) * scale;
    return feature === "cjk" ? CLAUDE_CJK : { value, spread: 0.1 + value / 4 };
  });
  const scaled = encoded.slice(0, 8).map(({ counts, tokens }) => ({ counts, tokens: tokens * scale }));
  return weightsOf(regress([...samples, ...scaled], [...priors, ...framePriors(15), ...SIGNATURE_PRIORS]));
}

export function fitWeights(evidence: readonly Evidence[], tokenizer: Tokenizer): Weights {
  const samples = evidence.flatMap((each) => each.samples);
  const of = (family: string) => samples.filter((sample) => sample.family === family);
  const encoded = encodedTexts(tokenizer);
  const gpt = regress(
    [...evidence.flatMap((each) => each.texts), ...encoded],
    FEATURES.map((feature) => ({ value: startOf(feature), spread: 0.2 })),
  );
  return {
    claude: fitClaude(of("claude"), gpt, USUAL_SCALES.claude, encoded),
    claude47: fitClaude(of("claude47"), gpt, USUAL_SCALES.claude47, encoded),
    gpt: fitGpt(of("gpt"), gpt),
  };
}
