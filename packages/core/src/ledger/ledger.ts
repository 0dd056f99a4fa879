import { type Tokenizer, WEIGHTS, type Weights } from "../estimate/estimator.ts";
import { familyOf } from "../estimate/families.ts";
import { Branch } from "./branch.ts";
import type { LedgerEvent, SessionFacts } from "./events.ts";
import type { Holding, Holdings } from "./holdings.ts";
import { type Change, type Item, type Response, selects } from "./item.ts";
import { ItemList } from "./item-list.ts";
import { type Compaction, type Step, Tally } from "./tally.ts";
import { Texts } from "./texts.ts";

/** The context as the next request would send it. It holds until the ledger is given another event. */
export interface Snapshot {
  facts: SessionFacts;
  holdings: Holdings;
  /** The active branch, and its reported requests. */
  changes: readonly Change[];
  steps: readonly Step[];
  /** By item id: what each item cost when it was last in context. */
  costs: readonly (Holding | undefined)[];
  compactions: number;
  pastCompactions: readonly Compaction[];
  /** True from a compaction to the next reported request. */
  isCompacted: boolean;
  /** The largest prompt that the last request's model has accepted. */
  peakTokens: number;
  removedWithoutRecord: number;
  unknownRecords: number;
}

const NO_FACTS: SessionFacts = {
  id: null,
  parentId: null,
  isSubagent: false,
  cwd: null,
  title: null,
  agentVersion: null,
  gitBranch: null,
  model: null,
  provider: null,
  thinkingLevel: null,
  window: null,
  reserve: null,
  autoCompactedAt: null,
  isWorking: false,
};

/** An agent compacts at sizes that differ by up to about this factor, as steps differ in size. */
const COMPACTION_SPREAD = 1.1;

/** Folds a reader's events into the items now in context. Opening a file and following it are the same. */
export class Ledger {
  readonly facts = { ...NO_FACTS };
  /** By id, on every branch. */
  readonly items: readonly Item[];
  /** Everything that was paid for: on every branch, and on the side. */
  readonly responses: Response[] = [];
  /** How many responses in the conversation have had their usage reported, on every branch. */
  reportedRequests = 0;
  /** How many of those came since the last gap or unknown parent, and so surely lead up to the leaf. */
  connectedRequests = 0;

  readonly #weights: Weights;
  readonly #itemList: ItemList;
  readonly #branch = new Branch();
  readonly #texts = new Texts();

  /** The branch folded up to its last reported request. Null where that must be done again. */
  #folded: { tally: Tally; changes: number; response: Response | null } | null = null;
  #latest: Response | null = null;
  #openingItems: number | null = null;
  /** The model of the latest reported request. */
  #reportedModel: string | null | undefined;
  /** Whether the latest model, and whether any model so far, is counted with GPT's tokenizer. */
  #isGpt = true;
  #hasGpt = false;
  #unknownRecords = 0;

  constructor(weights = WEIGHTS) {
    this.#weights = weights;
    this.#itemList = new ItemList(weights);
    this.items = this.#itemList.items;
  }

  /** Whether counts would be better with `setTokenizer`. */
  get wantsTokenizer(): boolean {
    return this.#hasGpt && this.#texts.tokenizer === null;
  }

  setTokenizer(tokenizer: Tokenizer): void {
    this.#texts.tokenizer = tokenizer;
    this.#folded = null;
  }

  /** Does a slice of the tokenizing that `snapshot` would do at once. Returns whether there is more. */
  countAhead(characters: number): boolean {
    return this.#texts.countAhead(characters);
  }

  /** `record` numbers the record that the event came from. */
  apply(event: LedgerEvent, record: number): void {
    switch (event.type) {
      case "item": {
        const item = this.#itemList.add(event, this.#latest);
        if (this.#isGpt) this.#texts.keep(item, event.block);
        this.#branch.append({ type: "item", item }, record);
        break;
      }
      case "response": {
        const response = { model: event.model, usage: null, startedAt: event.startedAt, endedAt: null };
        this.responses.push(response);
        this.#latest = response;
        this.#branch.append({ type: "response", response }, record);
        this.#openingItems ??= this.items.length;
        break;
      }
      case "sideRequest":
        this.responses.push({
          model: event.model,
          usage: event.usage,
          startedAt: null,
          endedAt: event.endedAt,
        });
        break;
      case "usage":
        this.#report(event);
        break;
      case "compaction":
        this.#forgetTexts(selects(event.kept));
        this.#branch.append(event, record);
        break;
      case "rewind":
        if (this.#branch.rewind(event.toRecord, record) < (this.#folded?.changes ?? 0)) this.#folded = null;
        break;
      case "facts":
        Object.assign(this.facts, event.facts);
        if (event.facts.model) this.#hasGpt ||= familyOf(event.facts.model) === "gpt";
        break;
      case "unknownRecord":
        this.#unknownRecords++;
        break;
      case "unknownParent":
        this.connectedRequests = 0;
        break;
      default:
        if (event.type === "gap") this.connectedRequests = 0;
        this.#branch.append(event, record);
    }
  }

  snapshot(): Snapshot {
    const { changes } = this.#branch;
    const folded = this.#fold();
    const tally = folded.tally.fork();
    tally.expectModel(this.facts.model);
    for (const change of changes.slice(folded.changes)) tally.apply(change);

    // A prompt comes next. Only here is that foreseen, as an agent's own count keeps the last turn's thinking.
    if (tally.isCompacted && !this.facts.isWorking) tally.apply({ type: "turn" });
    tally.forecast();
    return this.#snapshotOf(tally, changes);
  }

  /** The context as request number `request` of the active branch sent it, counting from 1. */
  snapshotAt(request: number): Snapshot | null {
    const { changes } = this.#branch;
    const tally = this.#createTally();
    const last = changes.findIndex((change) => {
      tally.apply(change);
      return tally.steps.length === request;
    });
    const model = tally.steps.at(-1)?.response.model;
    if (last === -1 || model === undefined) return null;
    const snapshot = this.#snapshotOf(tally, changes.slice(0, last + 1));
    return { ...snapshot, facts: { ...snapshot.facts, model } };
  }

  #createTally(): Tally {
    return new Tally({ weights: this.#weights, countText: (item) => this.#texts.tokensOf(item) });
  }

  #snapshotOf(tally: Tally, changes: readonly Change[]): Snapshot {
    const { holdings, steps, costs, pastCompactions, isCompacted, peakTokens, removedWithoutRecord } = tally;
    return {
      facts: { ...this.facts },
      holdings,
      changes,
      steps,
      costs,
      compactions: pastCompactions.length,
      pastCompactions,
      isCompacted,
      peakTokens,
      removedWithoutRecord,
      unknownRecords: this.#unknownRecords,
    };
  }

  #fold() {
    const { changes } = this.#branch;
    this.#folded ??= {
      tally: this.#createTally(),
      changes: 0,
      response: null,
    };
    const folded = this.#folded;
    const last = changes.findLastIndex((change) => change.type === "response" && change.response.usage);
    for (; folded.changes <= last; folded.changes++) {
      const change = changes[folded.changes] as Change;
      folded.tally.apply(change);
      if (change.type === "response") folded.response = change.response;
    }
    return folded;
  }

  #report({ usage, endedAt }: Extract<LedgerEvent, { type: "usage" }>): void {
    const response = this.#latest;
    if (!response) return;
    if (response === this.#folded?.response && response.usage?.inputTokens !== usage.inputTokens) {
      this.#folded = null;
    }
    if (response.usage === null) {
      this.reportedRequests++;
      this.connectedRequests++;
    }
    if (this.#outdatesCompaction(response.model, usage.inputTokens)) this.facts.autoCompactedAt = null;
    response.usage = usage;
    response.endedAt = endedAt;
    if (response.model !== this.#reportedModel) this.#noteModel(response.model);
  }

  /** Where the agent last compacted says nothing of another model, or of a window that has since grown. */
  #outdatesCompaction(model: string | null, inputTokens: number): boolean {
    const { autoCompactedAt } = this.facts;
    if (autoCompactedAt === null) return false;
    const isSwitch = this.#reportedModel !== undefined && model !== this.#reportedModel;
    return isSwitch || inputTokens > autoCompactedAt * COMPACTION_SPREAD;
  }

  /** Only the first request can show that a model is not what its name says. */
  #noteModel(model: string | null): void {
    const named = familyOf(model) ?? "gpt";
    const isFirst = this.#reportedModel === undefined;
    const isSameFamily = !isFirst && named === familyOf(this.#reportedModel ?? null);

    if (!isSameFamily)
      this.#isGpt = named === "gpt" || (isFirst && this.#texts.areNeededBy(() => this.#fold()));
    this.#hasGpt ||= this.#isGpt;
    this.#reportedModel = model;
  }

  /**
   * The opening items are counted for good, as the start-up cost is what they leave over. Forgetting a
   * count means folding again, so that following a file gives the same figures as opening it afterwards.
   */
  #forgetTexts(isKept: (item: Item) => boolean): void {
    const opening = this.#openingItems ?? 0;
    const leaves = (item: Item) => item.id >= opening && item.afterCompaction !== "stays" && !isKept(item);
    if (this.#texts.forget(leaves)) this.#folded = null;
  }
}
