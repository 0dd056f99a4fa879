import type { Weights } from "../estimate/estimator.ts";
import { type Family, familyOf, usuallyDropsThinking } from "../estimate/families.ts";
import { anchor, type Breaks, claimedTokens, NO_BREAKS, roundClaims, slackOf } from "./anchor.ts";
import { sumOf } from "./apportion.ts";
import { type Claim, claimsOf } from "./claims.ts";
import type { Selection, Usage } from "./events.ts";
import { type CategoryTotals, type Holding, Holdings } from "./holdings.ts";
import { type Change, type Item, type Response, selects } from "./item.ts";

/** One reported request: the context as it was sent. */
export interface Step {
  response: Response & { usage: Usage };
  totals: CategoryTotals;
}

export interface Counting {
  weights: Weights;
  /** An item's text by GPT's own tokenizer, where that is at hand. */
  exactText(item: Item): number | null;
}

/** Estimated tokens that the session's scale treats as already seen to be right. */
const SCALE_PRIOR = { known: 6000, unknown: 200 };

/** What the session's own usage has shown about its model. */
interface Lessons {
  estimated: number;
  reported: number;
  dropsThinking: boolean | null;
}
const NO_LESSONS: Lessons = { estimated: 0, reported: 0, dropsThinking: null };

/** Folds a branch's changes into what is in context, anchoring each step to its reported growth. */
export class Tally {
  holdings = new Holdings();
  /** Only a tally that is given reported requests adds to these two, so a fork shares them. */
  steps: Step[] = [];
  /** By item id: what each item cost when it was last in context. */
  costs: Holding[] = [];
  compactions = 0;
  removedWithoutRecord = 0;
  /** The largest prompt that the current model has accepted. */
  peakTokens = 0;

  private fresh: Item[] = [];
  /** Dropped by a compaction, and still counted until the agent writes them again. */
  private returning: ReadonlySet<Item> = new Set();
  /** Thinking in items before this one may leave with the next request. */
  private turnBefore: number | null = null;
  private lastItemId = -1;
  private model: string | null = null;
  private breaks: Breaks = { ...NO_BREAKS, isOpening: true };
  private lessons = NO_LESSONS;

  constructor(private readonly counting: Counting) {}

  /** True from a compaction to the next reported request. */
  get isCompacted(): boolean {
    return this.breaks.isCompaction;
  }

  apply(change: Change): void {
    switch (change.type) {
      case "item":
        this.add(change.item);
        break;
      case "response":
        if (change.response.usage) this.request(change.response as Step["response"]);
        break;
      case "turn":
        this.turnBefore = this.lastItemId + 1;
        break;
      case "removal":
        this.remove(selects(change.selection));
        break;
      case "compaction":
        this.compact(change.kept);
        break;
      case "gap":
        this.note({ hasGap: true });
    }
  }

  /** A copy that the changes since the last request can be tried on. */
  fork(): Tally {
    const holdings = new Holdings(this.holdings);
    return Object.assign(new Tally(this.counting), this, { holdings, fresh: [...this.fresh] });
  }

  /** Puts the items since the last request on top of it, as estimates. */
  forecast(nextModel: string | null): void {
    let claims = this.claim(this.model ?? nextModel);
    if (this.turnBefore !== null && this.expectsDrop()) claims = this.dropThinking(claims, this.turnBefore);
    roundClaims(claims);
    this.hold(claims);
  }

  private add(item: Item): void {
    this.lastItemId = item.id;
    if (item.key !== undefined && this.returning.size > 0) {
      this.remove((old) => old.key === item.key && this.returning.has(old));
    }
    this.fresh.push(item);
  }

  private remove(matches: (item: Item) => boolean): void {
    this.fresh = this.fresh.filter((item) => !matches(item));
    this.note({ removedTokens: this.breaks.removedTokens + this.holdings.remove(matches) });
  }

  private compact(kept: Selection): void {
    this.forecast(null);
    const isKept = selects(kept);
    this.holdings.remove((item) => item.afterCompaction === undefined && !isKept(item));
    this.holdings.adjust("unattributed", -this.holdings.totals.unattributed);
    // An agent that repeated a block writes it only once after a compaction.
    const returning = this.holdings.filter((item) => item.afterCompaction === "returns" && !isKept(item));
    this.returning = new Set(new Map(returning.map(({ item }) => [item.key, item])).values());
    this.holdings.remove(
      (item) => item.afterCompaction === "returns" && !isKept(item) && !this.returning.has(item),
    );
    this.note({ isCompaction: true, hasGap: false, removedTokens: 0 });
    this.compactions++;
    this.removedWithoutRecord = 0;
  }

  private request(response: Step["response"]): void {
    const { inputTokens } = response.usage;
    if (this.returning.size > 0) this.remove((item) => this.returning.has(item));
    this.returning = new Set();
    if (response.model !== this.model) this.switchModel(response.model);
    const fresh = this.claim(this.model);
    const claims = this.breaks.conversion === null ? this.settleThinking(fresh, inputTokens) : fresh;
    const isLinear = claims.every((claim) => claim.isScaled || claim.doubt === 0);
    const scaled = claims.filter((claim) => claim.isScaled);
    const expected = claimedTokens(scaled);
    const { isExplained, removedWithoutRecord } = anchor(this.holdings, claims, inputTokens, this.breaks);
    if (isExplained && isLinear) this.learnScale(scaled, claimedTokens(scaled) - expected);
    this.hold(claims);
    this.steps.push({ response, totals: { ...this.holdings.totals } });
    this.removedWithoutRecord += removedWithoutRecord;
    this.peakTokens = Math.max(this.peakTokens, inputTokens);
    this.breaks = NO_BREAKS;
    this.turnBefore = null;
  }

  /** A new model starts a new anchor. With another tokenizer, everything held changes size. */
  private switchModel(model: string | null): void {
    const [from, to] = [this.family(this.model), this.family(model)];
    if (!this.breaks.isOpening) this.note({ isSwitch: true });
    if (!this.breaks.isOpening && from !== to) {
      this.forecast(null);
      const held = this.holdings.filter(() => true);
      const sizeIn = (family: Family) => sumOf(held, ({ item }) => item.sizes[family]) + 1;
      this.note({ conversion: sizeIn(to) / sizeIn(from) });
    }
    this.lessons = NO_LESSONS;
    this.model = model;
    this.peakTokens = 0;
  }

  /** Takes the fresh items. */
  private claim(model: string | null): Claim[] {
    const family = familyOf(model);
    return claimsOf(this.fresh.splice(0), {
      family: this.family(model),
      weights: this.counting.weights,
      scale: this.scale(family !== null),
      exactText: (item) => (family === "gpt" ? this.counting.exactText(item) : null),
    });
  }

  private hold(claims: readonly Claim[]): void {
    for (const { item, tokens, evidence } of claims) {
      const holding = { item, tokens, evidence };
      this.holdings.set(holding);
      this.costs[item.id] = holding;
    }
  }

  /** Tries the growth with and without the earlier thinking, and goes by the reading that fits. */
  private settleThinking(claims: Claim[], reported: number): Claim[] {
    const before = this.turnBefore ?? Number.POSITIVE_INFINITY;
    const isTurn = this.turnBefore !== null;
    const left = reported - this.holdings.total - claimedTokens(claims);
    const noise = slackOf(claims, this.breaks.removedTokens) / 2;
    if (!isTurn && left >= -2 * noise) return claims;
    const thinking = [...this.holdings.filter((item) => item.category === "thinking"), ...claims];
    const droppable = sumOf(thinking, ({ item, tokens }) => (isThinkingBefore(item, before) ? tokens : 0));
    const isTelling = droppable > noise;
    const fitsBetter = Math.abs(left + droppable) < Math.abs(left);
    if (isTurn && isTelling) this.lessons = { ...this.lessons, dropsThinking: fitsBetter };
    const drops = isTurn
      ? this.expectsDrop()
      : isTelling && Math.abs(left + droppable) < noise + droppable / 10;
    return drops ? this.dropThinking(claims, before) : claims;
  }

  private expectsDrop(): boolean {
    return this.lessons.dropsThinking ?? usuallyDropsThinking(this.model);
  }

  private dropThinking(claims: Claim[], before: number): Claim[] {
    const dropped = claims.filter(({ item }) => isThinkingBefore(item, before));
    roundClaims(dropped);
    this.hold(dropped);
    this.remove((item) => isThinkingBefore(item, before));
    return claims.filter(({ item }) => !isThinkingBefore(item, before));
  }

  private learnScale(claims: readonly Claim[], error: number): void {
    const estimated = sumOf(claims, ({ item }) => item.sizes[this.family(this.model)]);
    const reported = Math.max(0, estimated * this.scale(familyOf(this.model) !== null) + error);
    const { lessons } = this;
    this.lessons = {
      ...lessons,
      estimated: lessons.estimated + estimated,
      reported: lessons.reported + reported,
    };
  }

  private scale(isKnown: boolean): number {
    const prior = isKnown ? SCALE_PRIOR.known : SCALE_PRIOR.unknown;
    return (this.lessons.reported + prior) / (this.lessons.estimated + prior);
  }

  /** Open models' tokenizers are nearest to GPT's. */
  private family(model: string | null): Family {
    return familyOf(model) ?? "gpt";
  }

  private note(breaks: Partial<Breaks>): void {
    this.breaks = { ...this.breaks, ...breaks };
  }
}

function isThinkingBefore(item: Item, id: number): boolean {
  return item.category === "thinking" && item.id < id;
}
