import type { Evidence } from "@brimful/protocol";
import { overheadTokens, type Weights } from "../estimate/estimator.ts";
import type { Family } from "../estimate/families.ts";
import { CATEGORIES } from "../report/categories.ts";
import { apportion, sumOf } from "./apportion.ts";
import type { Usage } from "./events.ts";
import type { Item, Response } from "./item.ts";

/** What an item is thought to cost before its step is anchored. */
export interface Claim {
  item: Item;
  tokens: number;
  /** How far off `tokens` may well be. It is 0 for a reported figure, which anchoring leaves alone. */
  doubt: number;
  evidence: Evidence;
  /** Its text before the session's scale, for the scale to learn from. Null where it has nothing to teach. */
  unscaled: number | null;
}

export interface Pricing {
  family: Family;
  weights: Weights;
  scale: number;
  /** An item's text by GPT's tokenizer, where the family is GPT's and the count is at hand. */
  countText(item: Item): number | null;
  /** Whether that is the model's own tokenizer, and not just the nearest. */
  isKnown: boolean;
}

const DOUBT = { exact: 0.02, linear: 0.15, extra: 0.3, thinking: 0.5, frame: 5 };

function claimOf(item: Item, pricing: Pricing): Claim {
  const { family, weights, scale } = pricing;
  const evidence = "estimated";
  if (item.signatureLength) {
    const { perCharacter, base } = weights[family].signature;
    const tokens = Math.max(item[family], item.signatureLength * perCharacter + base);
    return { item, tokens, doubt: tokens * DOUBT.thinking + DOUBT.frame, evidence, unscaled: null };
  }
  const counted = pricing.countText(item);
  const exact = pricing.isKnown ? counted : null;
  const size = counted ?? item[family];
  const text = exact ?? size * scale;
  const extra = overheadTokens(item, family, weights) + (item.guess ?? 0);
  // A provider rewrites a schema in its own way, so even an exact count of its JSON is an estimate.
  const isExact = exact !== null && CATEGORIES[item.category].group !== "toolDefinitions";
  const doubt =
    text * (isExact ? DOUBT.exact : DOUBT.linear) + extra * DOUBT.extra + (item.frame ? DOUBT.frame : 1);
  const unscaled = exact === null && !item.media && item.guess === undefined ? size : null;
  return { item, tokens: text + extra, doubt, evidence, unscaled };
}

/** Makes the claims sum to a reported figure, which a lone claim then takes its evidence from. */
function pin(claims: Claim[], total: number, evidence: Evidence): void {
  const parts = apportion(
    total,
    claims.map((claim) => claim.tokens),
  );
  claims.forEach((claim, index) => {
    claim.tokens = parts[index] as number;
    claim.doubt = 0;
    claim.evidence = claims.length === 1 ? evidence : "estimated";
    claim.unscaled = null;
  });
}

/** A response's items cost what its output did. Thinking is what the visible ones leave over. */
function pinToOutput(claims: Claim[], usage: Usage): void {
  const thinking = claims.filter((claim) => claim.item.category === "thinking");
  const visible = claims.filter((claim) => claim.item.category !== "thinking");
  const { outputTokens, thinkingTokens } = usage;
  if (thinkingTokens === null && thinking.length > 0) {
    const visibleTokens = Math.min(outputTokens, Math.round(sumOf(visible, (claim) => claim.tokens)));
    pin(visible, visibleTokens, "estimated");
    pin(thinking, outputTokens - visibleTokens, visible.length === 0 ? "measured" : "derived");
    return;
  }
  const thought = Math.min(outputTokens, thinkingTokens ?? 0);
  pin(thinking, thought, "measured");
  pin(visible, outputTokens - thought, thought === 0 ? "measured" : "derived");
}

/** The claims of a step's items, in their order. */
export function claimsOf(items: readonly Item[], responses: readonly Response[], pricing: Pricing): Claim[] {
  const claims = items.map((item) => claimOf(item, pricing));
  let reply: Claim[] = [];
  const closeReply = () => {
    const usage = responses[reply[0]?.item.response ?? -1]?.usage;
    if (usage?.isOutputExact) pinToOutput(reply, usage);
  };
  let isReplyPaid = true;
  for (const claim of claims) {
    const { response } = claim.item;
    if (response === null) {
      if (!isReplyPaid) claim.tokens += pricing.weights[pricing.family].frames.reply;
      isReplyPaid = true;
    } else if (response === reply[0]?.item.response) {
      reply.push(claim);
    } else {
      closeReply();
      reply = [claim];
      isReplyPaid = false;
    }
  }
  closeReply();
  return claims;
}

/** Moves the claims, each by its doubt, so that they are whole numbers that sum to `total`. */
export function fitClaims(claims: Claim[], total: number): void {
  const fixedTokens = sumOf(claims, (claim) => (claim.doubt === 0 ? claim.tokens : 0));
  const doubtful = claims.filter((claim) => claim.doubt > 0);
  if (doubtful.length === 0 && total === fixedTokens) return;
  if (doubtful.length === 0 || total < fixedTokens) {
    pin(claims, total, "derived");
    return;
  }
  const shift = (total - sumOf(claims, (claim) => claim.tokens)) / sumOf(doubtful, (claim) => claim.doubt);
  for (const claim of doubtful)
    claim.tokens = Math.max(claim.tokens / 10, claim.tokens + shift * claim.doubt);
  pin(doubtful, total - fixedTokens, "derived");
}
