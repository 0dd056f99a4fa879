import {
  type Block,
  countFeatures,
  type Family,
  FEATURES,
  FRAMES,
  familyOf,
  isWrittenByModel,
  measureText,
  sumOf,
  type Tokenizer,
  type Usage,
} from "@brimful/core";
import { isRedacted, type Recording } from "./recordings.ts";
import type { Observation } from "./regression.ts";

/** The order of an observation's counts. */
export const COLUMNS = [...FEATURES, ...FRAMES, "perCharacter", "base"] as const;

export interface Sample extends Observation {
  family: Family;
  /** The same text by o200k. */
  gptTokens: number;
}

export interface Evidence {
  /** Blocks with what a provider reported for them. */
  samples: Sample[];
  /** Texts with their exact size in o200k. */
  texts: Observation[];
}

export function textObservation(text: string, tokenizer: Tokenizer): Observation {
  return { counts: [...countFeatures(text)], tokens: tokenizer(text) };
}

function sampleOf(blocks: readonly Block[], tokens: number, family: Family, tokenizer: Tokenizer): Sample {
  const counts = COLUMNS.map(() => 0);
  const add = (column: (typeof COLUMNS)[number], count: number) => {
    (counts[COLUMNS.indexOf(column)] as number) += count;
  };
  const plain = blocks.filter((block) => !block.signatureLength);
  for (const block of plain) {
    const own = countFeatures(block.text ?? "");
    const shared = countFeatures(block.shared?.text ?? "");
    FEATURES.forEach((feature, at) => {
      add(feature, (own[at] as number) + (shared[at] as number) / (block.shared?.among ?? 1));
    });
    if (block.frame) add(block.frame, 1);
    add("argument", block.argumentCount ?? 0);
  }
  add(
    "perCharacter",
    sumOf(blocks, (block) => block.signatureLength ?? 0),
  );
  add("base", blocks.length - plain.length);
  add("reply", blocks.every(isWrittenByModel) ? 0 : 1);
  return { family, counts, tokens, gptTokens: sumOf(plain, (block) => measureText(block, tokenizer)) };
}

/** A response and what followed it, up to the next response. */
interface Stretch {
  model: string | null;
  usage: Usage | null;
  blocks: Block[];
  /** Whether its growth is the cost of its blocks and of nothing else. */
  isClean: boolean;
}

function stretchesOf({ records }: Recording): Stretch[] {
  const stretches: Stretch[] = [];
  let hasThought = false;
  for (const event of records.flat()) {
    if (event.type === "response")
      stretches.push({ model: event.model, usage: null, blocks: [], isClean: true });
    const stretch = stretches.at(-1);
    if (!stretch) continue;
    if (event.type === "usage") stretch.usage = event.usage;
    if (event.type === "item") stretch.blocks.push(event.block);
    hasThought ||= event.type === "item" && event.block.category === "thinking";
    const isUnsized = event.type === "item" && (event.block.guess !== undefined || event.block.media);
    const isBreak = ["removal", "compaction", "rewind", "gap"].includes(event.type);
    if (isUnsized || isBreak || isRedacted(event) || (event.type === "turn" && hasThought))
      stretch.isClean = false;
  }
  return stretches;
}

export function evidenceOf(recording: Recording, tokenizer: Tokenizer): Evidence {
  const stretches = stretchesOf(recording);
  const samples = stretches.flatMap(({ model, usage, blocks, isClean }, index) => {
    const family = familyOf(model);
    if (!family || !usage || !isClean) return [];
    const next = stretches[index + 1];
    const growth = next?.usage && next.model === model ? next.usage.inputTokens - usage.inputTokens : 0;
    const thinking = blocks.filter((block) => block.category === "thinking");
    const visible = blocks.filter((block) => isWrittenByModel(block) && !thinking.includes(block));
    const thought = usage.thinkingTokens ?? 0;
    let parts: [Block[], number][] = [[blocks, growth]];
    if (usage.isOutputExact) {
      parts = [
        [blocks.filter((block) => !isWrittenByModel(block)), growth - usage.outputTokens],
        [thought > 0 ? visible : [...thinking, ...visible], usage.outputTokens - thought],
        [thinking.filter((block) => block.signatureLength), thought],
      ];
    }
    const isSized = (block: Block) => block.text !== null || block.signatureLength;
    return parts
      .filter(([part, tokens]) => part.length > 0 && tokens > 0 && part.every(isSized))
      .map(([part, tokens]) => sampleOf(part, tokens, family, tokenizer));
  });
  const texts = stretches.flatMap(({ blocks }) =>
    blocks.flatMap(({ text }) => (text && text.length > 200 ? text : [])),
  );
  return { samples, texts: texts.map((text) => textObservation(text, tokenizer)) };
}
