import type { Category } from "../report/categories.ts";
import { sumOf } from "./apportion.ts";
import { type Claim, fitClaims } from "./claims.ts";
import { type Holdings, isConversation } from "./holdings.ts";
import type { Item } from "./item.ts";

/** What lies between a request and the one before it, besides new items. */
export interface Breaks {
  /** There is no request before it. */
  isOpening: boolean;
  hasGap: boolean;
  isCompaction: boolean;
  isSwitch: boolean;
  /** Tokens that were taken out by record. Their split was an estimate, so they add doubt. */
  removedTokens: number;
  /** Where the tokenizer changed: the expected new size of what is held, over its old size. */
  conversion: number | null;
}

export const NO_BREAKS: Breaks = {
  isOpening: false,
  hasGap: false,
  isCompaction: false,
  isSwitch: false,
  removedTokens: 0,
  conversion: null,
};

export interface Anchoring {
  /** Whether the claims alone explained the growth, so that the step shows how good they were. */
  isExplained: boolean;
  removedWithoutRecord: number;
}

/** Claims may be off by this many times their doubt before something else must have happened. */
const DOUBTS_ALLOWED = 3;
const REMOVAL_DOUBT = 0.03;
const CONVERSION_DOUBT = 0.1;

/** The median start-up cost, for a transcript that begins in the middle of its conversation. */
const USUAL_START_UP = 22_000;

/** Whether even the start-up cost may have changed. */
const isRestart = (breaks: Breaks) => breaks.isCompaction || breaks.isSwitch;

export const claimedTokens = (claims: readonly Claim[]) => sumOf(claims, (claim) => claim.tokens);

export function slackOf(claims: readonly Claim[], removedTokens: number): number {
  return DOUBTS_ALLOWED * (sumOf(claims, (claim) => claim.doubt) + removedTokens * REMOVAL_DOUBT);
}

export function roundClaims(claims: readonly Claim[]): void {
  for (const claim of claims) claim.tokens = Math.round(claim.tokens);
}

/** Whether an opening's items include the system prompt and the tools, which older agents did not record. */
export function isRecordedWhole(items: readonly Item[]): boolean {
  const has = (category: Category) => items.some((item) => item.category === category);
  return has("systemPrompt") && has("builtIn");
}

function anchorOpening(holdings: Holdings, claims: Claim[], growth: number, hasGap: boolean): boolean {
  const isRecorded = !hasGap && isRecordedWhole(claims.map((claim) => claim.item));
  const left = growth - claimedTokens(claims);
  if (left < 0 || (isRecorded && left <= slackOf(claims, 0))) {
    fitClaims(claims, growth);
    return isRecorded;
  }
  const startUp = hasGap ? Math.min(left, USUAL_START_UP) : left;
  holdings.adjust("unrecorded", startUp);
  holdings.adjust("unattributed", left - startUp);
  return false;
}

/** Content of unknown size takes what the rest of its step leaves over. */
function giveToGuesses(claims: Claim[], left: number): boolean {
  const guesses = claims.filter((claim) => claim.item.guess !== undefined && claim.doubt > 0);
  const tokens = claimedTokens(guesses) + left;
  if (guesses.length === 0 || tokens < 0) return false;
  fitClaims(guesses, tokens);
  return true;
}

/** The prompt is smaller than everything that should be in it. Returns what older items had to give up. */
function shed(holdings: Holdings, claims: Claim[], reported: number, breaks: Breaks): number {
  const excess = () => holdings.total + claimedTokens(claims) - reported;
  holdings.adjust("unattributed", -excess());
  const conversation = sumOf(holdings.filter(isConversation), (holding) => holding.tokens);
  // An early fall that the conversation is too small to explain is a tool or server that went away.
  const mayBeStartUp = isRestart(breaks) || excess() > conversation / 2;
  if (mayBeStartUp && excess() <= holdings.totals.unrecorded / 2) {
    holdings.adjust("unrecorded", -excess());
  }
  if (excess() === 0) return 0;
  // Where the prompt did grow, the likelier cause is that the agent cut what it has just added.
  const growth = reported - holdings.total;
  if (growth > 0 && excess() < holdings.total / 10) {
    fitClaims(claims, growth);
    return 0;
  }
  const taken = holdings.shrink(isConversation, excess());
  if (holdings.total > reported) holdings.adjust("unrecorded", reported - holdings.total);
  if (holdings.total > reported) holdings.shrink(() => true, holdings.total - reported);
  if (excess() > 0) fitClaims(claims, reported - holdings.total);
  return breaks.hasGap ? 0 : taken;
}

/** Resizes what is held for a new tokenizer: by the reported total, as far as that is believable. */
function convert(holdings: Holdings, reported: number, expected: number): void {
  const seen = reported / Math.max(1, holdings.total);
  const [least, most] = [expected * (1 - CONVERSION_DOUBT), expected * (1 + CONVERSION_DOUBT)];
  holdings.resize(Math.round(holdings.total * Math.min(most, Math.max(least, seen))));
}

/** Changes the claims and the holdings so that together they sum to the reported prompt size. */
export function anchor(holdings: Holdings, claims: Claim[], reported: number, breaks: Breaks): Anchoring {
  roundClaims(claims);
  if (breaks.conversion !== null) convert(holdings, reported, breaks.conversion);
  // A fork, or a newer agent that resumes a session, writes down a start-up cost that was there all along.
  const isNowRecorded = claims.some((claim) => claim.item.afterCompaction === "stays");
  const released = isNowRecorded ? holdings.adjust("unrecorded", -holdings.totals.unrecorded) : 0;
  const growth = reported - holdings.total;
  const left = growth - claimedTokens(claims);
  const unexplained = { isExplained: false, removedWithoutRecord: 0 };
  if ((breaks.isOpening || released < 0) && growth >= 0) {
    return { ...unexplained, isExplained: anchorOpening(holdings, claims, growth, breaks.hasGap) };
  }
  if (claims.length > 0 && growth >= 0 && Math.abs(left) <= slackOf(claims, breaks.removedTokens)) {
    fitClaims(claims, growth);
    return { ...unexplained, isExplained: !isRestart(breaks) && breaks.removedTokens === 0 };
  }
  if (!breaks.hasGap && giveToGuesses(claims, left)) return unexplained;
  if (left < 0) return { ...unexplained, removedWithoutRecord: shed(holdings, claims, reported, breaks) };
  // Another model comes with another prompt and other tools, which the transcript may not record.
  const isStartUp = breaks.isSwitch && !breaks.hasGap;
  holdings.adjust(isStartUp ? "unrecorded" : "unattributed", left);
  return unexplained;
}
