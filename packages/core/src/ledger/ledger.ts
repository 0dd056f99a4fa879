import { type Tokenizer, WEIGHTS, type Weights } from "../estimate/estimator.ts";
import { familyOf } from "../estimate/families.ts";
import { Branch } from "./branch.ts";
import {
  type Checkpoint,
  type CheckpointState,
  changesTokenizer,
  checkpointOf,
  type Earlier,
  NOTHING_EARLIER,
  type ResponseStart,
  reachesBack,
  startOf,
} from "./checkpoint.ts";
import { type LedgerEvent, NO_FACTS, type ReaderMemory } from "./events.ts";
import { type Change, type Item, isStep, type Response, selects } from "./item.ts";
import { ItemList } from "./item-list.ts";
import { type Snapshot, snapshotOf } from "./snapshot.ts";
import { type Counting, type Start, Tally } from "./tally.ts";
import { Texts } from "./texts.ts";

export type { Snapshot };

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

  /**
   * The start of the branch, folded. It stops before the latest response, whose usage may yet be replaced.
   * Null where it must be folded again.
   */
  #folded: { tally: Tally; changes: number } | null = null;
  /** The index of the latest response in the conversation. */
  #latest: number | null = null;
  #openingItems: number | null = null;
  /** The model of the latest reported request. */
  #reportedModel: string | null | undefined;
  /** Whether the latest model, and whether any model so far, is counted with GPT's tokenizer. */
  #isGpt = true;
  #hasGpt = false;
  #unknownRecords = 0;
  /** The start of the latest response, and of the latest reported one. Null where a reader cannot begin there. */
  #starts: { latest: ResponseStart | null; reported: ResponseStart | null } = {
    latest: null,
    reported: null,
  };
  /** The checkpoint that reading began at. */
  #origin: { state: CheckpointState; start: Start } | null = null;
  #hasReachedBack = false;

  constructor(weights = WEIGHTS) {
    this.#weights = weights;
    this.#itemList = new ItemList(weights);
    this.items = this.#itemList.items;
  }

  /** A ledger to be given the records from a checkpoint on, by a new reader that has `readerMemory`. */
  static from(state: CheckpointState, weights = WEIGHTS): Ledger {
    const ledger = new Ledger(weights);
    Object.assign(ledger.facts, state.facts);
    ledger.#origin = { state, start: startOf(state) };
    ledger.#unknownRecords = state.unknownRecords ?? 0;
    ledger.#reportedModel = state.calibration.model;
    ledger.#isGpt = ledger.#hasGpt = state.calibration.family === "gpt";
    return ledger;
  }

  /** The facts at the checkpoint, and what its reader remembered besides. */
  get readerMemory(): ReaderMemory | undefined {
    const state = this.#origin?.state;
    return state && { ...state.facts, ...state.memory };
  }

  /** Whether reading began at a checkpoint, and met something that only the whole transcript can settle. */
  get needsHistory(): boolean {
    if (!this.#origin) return false;
    if (this.#hasReachedBack) return true;
    if (this.responses[0]?.usage?.inputTokens !== this.#origin.start.holdings.total) return true;
    const isDecisive = (change: Change) => change.type === "compaction" || isStep(change, this.responses);
    return this.#branch.changes.findLast(isDecisive)?.type !== "response";
  }

  /** Null before the first reported request, after a rewind past the latest one, and while `needsHistory`. */
  checkpoint(): Checkpoint | null {
    const start = this.#starts.reported;
    if (!start || this.needsHistory) return null;
    const { tally } = this.#tallyToLastStep();
    if (tally.steps.at(-1)?.response !== this.responses[start.response]) return null;
    return checkpointOf(start, tally, this.responses, this.#earlier);
  }

  /** Whether counts would be better with `setTokenizer`. */
  get wantsTokenizer(): boolean {
    return this.#hasGpt && !this.#texts.hasTokenizer;
  }

  setTokenizer(tokenizer: Tokenizer): void {
    this.#texts.setTokenizer(tokenizer);
    this.#folded = null;
  }

  /** Does a slice of the tokenizing that `snapshot` would do at once. Returns whether there is more. */
  countAhead(characters: number): boolean {
    return this.#texts.countAhead(characters);
  }

  /** `record` numbers the record that the event came from. */
  apply(event: LedgerEvent, record: number): void {
    if (this.#origin) {
      // The checkpoint already holds what its record says before the response.
      if (this.#latest === null && event.type !== "response") return;
      this.#hasReachedBack ||= reachesBack(event, this.#origin.state);
    }
    switch (event.type) {
      case "item": {
        const item = this.#itemList.add(event, this.#latest);
        if (this.#isGpt) this.#texts.keep(item, event.block);
        this.#branch.append({ type: "item", item }, record);
        break;
      }
      case "response":
        this.#respond(event, record);
        break;
      case "sideRequest": {
        const { id, model, usage, endedAt } = event;
        this.responses.push({ id, model, usage, startedAt: null, endedAt });
        break;
      }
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
      case "missingHistory":
        this.connectedRequests = 0;
        break;
      default:
        if (event.type === "gap") this.connectedRequests = 0;
        this.#branch.append(event, record);
    }
  }

  snapshot(): Snapshot {
    const { changes } = this.#branch;
    const { tally, next } = this.#tallyToLastStep();
    tally.expectModel(this.facts.model);
    for (const change of changes.slice(next)) tally.apply(change);

    // A prompt comes next. Only here is that foreseen, as an agent's own count keeps the last turn's thinking.
    if (tally.isCompacted && !this.facts.isWorking) tally.apply({ type: "turn" });
    tally.forecast();
    const history = {
      facts: { ...this.facts },
      items: this.items.slice(),
      responses: this.responses.slice(),
      changes: changes.slice(),
      unknownRecords: this.#unknownRecords,
      earlier: this.#earlier,
    };
    const { counts } = this.#texts;
    return snapshotOf(
      history,
      tally,
      this.#counting((item) => counts.get(item) ?? null),
    );
  }

  /** Returns a tally of the caller's own, and the index of the first change that it has not been given. */
  #tallyToLastStep(): { tally: Tally; next: number } {
    const { changes } = this.#branch;
    const next = changes.findLastIndex((change) => isStep(change, this.responses)) + 1;
    const isSettled = (change: Change) =>
      isStep(change, this.responses) && change.type === "response" && change.response !== this.#latest;
    const settled = changes.findLastIndex(isSettled) + 1;
    const counting = this.#counting((item) => this.#texts.tokensOf(item));
    this.#folded ??= { tally: new Tally(counting, this.responses), changes: 0 };
    const folded = this.#folded;
    for (; folded.changes < settled; folded.changes++) folded.tally.apply(changes[folded.changes] as Change);
    const tally = folded.tally.fork();
    for (const change of changes.slice(folded.changes, next)) tally.apply(change);
    return { tally, next };
  }

  get #earlier(): Earlier {
    return { ...NOTHING_EARLIER, ...this.#origin?.state.earlier };
  }

  #counting(countText: Counting["countText"]): Counting {
    return { weights: this.#weights, countText, start: this.#origin?.start ?? null };
  }

  #respond(
    { id, model, memory, ...event }: Extract<LedgerEvent, { type: "response" }>,
    record: number,
  ): void {
    const { startedAt } = this.#origin && this.#latest === null ? this.#origin.state : event;
    const response = this.responses.push({ id, model, usage: null, startedAt, endedAt: null }) - 1;
    this.#latest = response;
    this.#branch.append({ type: "response", response }, record);
    this.#openingItems ??= this.items.length;
    this.#starts.latest = memory
      ? { response, record, memory, facts: { ...this.facts }, unknownRecords: this.#unknownRecords }
      : null;
  }

  #report({ usage, endedAt }: Extract<LedgerEvent, { type: "usage" }>): void {
    const response = this.#latest === null ? undefined : this.responses[this.#latest];
    if (this.#latest === null || !response) return;
    if (response.usage === null) {
      this.reportedRequests++;
      this.connectedRequests++;
    }
    const { id, model, startedAt } = response;
    const start = this.#starts.latest;
    if (this.#outdatesCompaction(model, usage.inputTokens)) {
      this.facts.autoCompactedAt = null;
      // A ledger that starts here will not know the model before.
      if (start) start.facts.autoCompactedAt = null;
    }
    this.#starts.reported = start;
    if (this.#origin) this.#hasReachedBack ||= changesTokenizer(model, this.#origin.state);
    this.responses[this.#latest] = { id, model, usage, startedAt, endedAt };
    if (model !== this.#reportedModel) this.#noteModel(model);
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
      this.#isGpt = named === "gpt" || (isFirst && this.#texts.areNeededBy(() => this.#tallyToLastStep()));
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
