import type { Change } from "./item.ts";

interface Link {
  change: Change;
  previous: Link | null;
  depth: number;
}

/** The active branch of a transcript's tree. Abandoned branches are kept, as agents return to them. */
export class Branch {
  readonly changes: Change[] = [];
  readonly #links: Link[] = [];
  /** The tip after each record that moved it, in the order they were read. */
  readonly #tips: { records: number[]; links: (Link | null)[] } = { records: [], links: [] };

  append(change: Change, record: number): void {
    this.#links.push({ change, previous: this.#links.at(-1) ?? null, depth: this.#links.length });
    this.changes.push(change);
    this.#markTip(record);
  }

  /** Returns how many changes at the start of the branch are as they were. */
  rewind(toRecord: number, record: number): number {
    const regained: Link[] = [];
    let link = this.#tips.links[this.#tips.records.findLastIndex((at) => at <= toRecord)] ?? null;
    for (; link !== null && this.#links[link.depth] !== link; link = link.previous) regained.push(link);
    const shared = link === null ? 0 : link.depth + 1;
    this.#links.length = shared;
    this.changes.length = shared;
    for (const again of regained.reverse()) {
      this.#links.push(again);
      this.changes.push(again.change);
    }
    this.#markTip(record);
    return shared;
  }

  #markTip(record: number): void {
    const { records, links } = this.#tips;
    if (records.at(-1) !== record) records.push(record);
    links[records.length - 1] = this.#links.at(-1) ?? null;
  }
}
