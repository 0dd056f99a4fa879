import { ACP_AGENT, type Shorten } from "@brimful/core";
import type { Result } from "@brimful/core/answers";
import type { Entry, LiveBody } from "@brimful/protocol";
import type { Publisher } from "../publishing/publisher.ts";
import { entriesOf, placesOf } from "../sessions/entries.ts";
import { liveEntry } from "./live-entries.ts";
import { LiveRows } from "./live-rows.ts";
import { liveBodyOf } from "./tool-calls.ts";
import { type Strand, weave } from "./weave.ts";

/** Changes are gathered for this long, however fast the agent writes. */
const FLUSH_MS = 50;

export interface ConversationOptions {
  publisher: Publisher;
  shortener(): Shorten;
  isInTurn(): boolean;
  waitsForUser(callId: string): boolean;
  onStreamed(entry: Entry): void;
}

/** A driven session's entries: the ledger's, with the streamed rows woven in. */
export class DrivenConversation {
  readonly live = new LiveRows((hasOnlyGrown) => this.touch(hasOnlyGrown));
  #woven: { from: Publisher["latest"]; strands: Strand[] } | null = null;
  #hasOnlyGrown = true;
  #flush: NodeJS.Timeout | undefined;

  constructor(private readonly options: ConversationOptions) {}

  get shorten(): Shorten {
    return this.options.shortener();
  }

  get entryCount(): number {
    return this.#strands.length;
  }

  /** Says that the entries have changed. */
  touch(hasOnlyGrown = false): void {
    if (!hasOnlyGrown) this.#woven = null;
    this.#hasOnlyGrown &&= hasOnlyGrown;
    this.#flush ??= setTimeout(() => this.#send(), FLUSH_MS);
  }

  entries({ from, count }: { from: number; count: number }): Result<"_brimful/entries"> {
    const { revision } = this.options.publisher;
    return { revision, entries: this.#entriesOf(this.#strands.slice(from, from + count)) };
  }

  locate(item: number): number | null {
    const holds = ({ place }: Strand) => place?.item?.id === item || place?.output?.id === item;
    const index = this.#strands.findLastIndex(holds);
    return index < 0 ? null : index;
  }

  liveBody(id: number): LiveBody {
    const row = this.live.rows.find((each) => each.id === id);
    if (!row || row.kind === "note") throw new Error("It is no longer kept.");
    return liveBodyOf(row.kind === "tool" ? row : { input: null, output: row.body, diffs: [] }, this.shorten);
  }

  close(): void {
    clearTimeout(this.#flush);
  }

  get #strands(): Strand[] {
    const { latest } = this.options.publisher;
    if (this.#woven?.from !== latest) {
      const isTranscript = latest !== null && latest.agent !== ACP_AGENT;
      this.#woven = { from: latest, strands: weave(placesOf(latest), this.live.rows, isTranscript) };
    }
    return this.#woven.strands;
  }

  #entriesOf(strands: readonly Strand[]): Entry[] {
    const { publisher, isInTurn, waitsForUser } = this.options;
    const { latest, shown } = publisher;
    const { shorten } = this;
    const places = strands.flatMap(({ place }) => place ?? []);
    // An agent that was killed never records the end of its turn.
    const recorded =
      latest && shown ? entriesOf(places, { latest, shown, isWorking: isInTurn(), shorten }) : [];
    return strands.flatMap(({ place, row }) => {
      const entry = place && recorded.shift();
      if (!row) return entry ?? [];
      const isWaiting = row.kind === "tool" && waitsForUser(row.callId);
      return liveEntry(row, entry, { isStreaming: row === this.live.streaming, isWaiting, shorten });
    });
  }

  #send(): void {
    const { streaming } = this.live;
    const grown = this.#hasOnlyGrown && this.#strands.findLast(({ row }) => row && row === streaming);
    this.#flush = undefined;
    this.#hasOnlyGrown = true;
    if (grown) {
      for (const entry of this.#entriesOf([grown])) this.options.onStreamed(entry);
      return;
    }
    this.live.trim();
    this.#woven = null;
    this.options.publisher.setPhase({ name: "ready" });
  }
}
