import { type Item, Ledger, type LimitHints, resolveLimits, type SessionState } from "@brimful/core";
import type { Agent, Environment, Reader } from "./agent.ts";
import { AGENTS } from "./agents/index.ts";
import type { JsonObject } from "./json.ts";
import { limitHintsOf } from "./limit-hints.ts";
import { loadTokenizer } from "./tokenizer.ts";

/** A problem with a file that its user can act on. The message names the file and the cause. */
export class TranscriptError extends Error {}

/** Limits from outside the transcript and the agent's settings. */
export type KnownLimits = Pick<LimitHints, "userWindow" | "agentWindow" | "agentReserve">;

/** About 10 ms of tokenizing, after which other work gets a turn. */
const COUNTING_SLICE = 50_000;

const UNRECOGNISED_LIMIT = 10_000;

/** Records in, state out. The first record that only one agent writes picks the reader. */
export class Transcript {
  /** How many records have been read, which is also the next one's number. */
  records = 0;
  damagedLines = 0;
  /** Whether it is a fork that begins with its source's lines. Undefined until a line names a folder. */
  opensWithCopies: boolean | undefined;
  #reader: Reader | null = null;

  /** To read from a checkpoint, give `Ledger.from(state)` and the agent, which a tail may not show. */
  constructor(
    readonly ledger = new Ledger(),
    public format: Agent | null = null,
  ) {}

  /** Whether so much has gone by unrecognised that the rest is not worth reading. */
  get isHopeless(): boolean {
    return this.format === null && this.records + this.damagedLines > UNRECOGNISED_LIMIT;
  }

  /** Null stands for a damaged line. */
  read(record: JsonObject | null): void {
    if (record === null) {
      this.damagedLines++;
      return;
    }
    this.format ??= AGENTS.find((format) => format.recognises(record)) ?? null;
    this.#reader ??=
      this.format?.createReader(
        (event) => this.ledger.apply(event, this.records),
        this.ledger.readerMemory,
      ) ?? null;
    this.opensWithCopies ??= this.format?.folderOf?.(record)?.isCopied;
    try {
      this.#reader?.(record, this.records);
    } catch (error) {
      // Valid JSON can be nested too deeply to be written out again, or be an object where text belongs.
      if (!(error instanceof RangeError || error instanceof TypeError)) throw error;
      this.damagedLines++;
    }
    this.records++;
  }

  /** Says that records were left out here. */
  skip(): void {
    this.ledger.apply({ type: "gap" }, this.records);
  }

  /** Counts GPT's items with its real tokenizer. Without this they are estimated like any others. */
  async countExactly(): Promise<void> {
    if (this.ledger.tokenizerPolicy.wantsTokenizer)
      this.ledger.tokenizerPolicy.setTokenizer(await loadTokenizer());
    while (this.ledger.tokenizerPolicy.countAhead(COUNTING_SLICE)) await new Promise(setImmediate);
  }

  /** The agent's name for the session, else its first prompt in words. */
  get title(): string | null {
    const isWords = ({ category, characters, label }: Item) =>
      category === "userInput" && characters && !/^\/\w*$/.test(label);
    return this.ledger.facts.title ?? this.ledger.items.find(isWords)?.label ?? null;
  }

  /** `fallbackId` stands in where the transcript states no id. */
  state(fallbackId: string, env: Environment, known: KnownLimits = {}): SessionState {
    if (this.format === null) throw new TranscriptError(`${fallbackId} is not a transcript.`);
    const read = this.ledger.snapshot();
    const isCommand = (item: Item) => item.kind === "userCommand";
    const title = this.title ?? read.items.find(isCommand)?.label ?? null;
    const snapshot = { ...read, facts: { ...read.facts, title } };
    const { settingsProblems, ...hints } = limitHintsOf(this.format, snapshot.facts, env);
    const limits = resolveLimits(snapshot, {
      ...hints,
      userWindow: known.userWindow,
      agentWindow: known.agentWindow ?? hints.agentWindow,
      agentReserve: known.agentReserve ?? hints.agentReserve,
    });
    const id = snapshot.facts.id ?? fallbackId;
    return { agent: this.format, id, snapshot, limits, damagedLines: this.damagedLines, settingsProblems };
  }
}
