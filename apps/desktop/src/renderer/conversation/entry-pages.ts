import type { Entry } from "@brimful/protocol";
import { createStore } from "zustand";

export const PAGE_SIZE = 50;
export const PAGE_LIMIT = 20;

type Pages = ReadonlyMap<number, { version: number; entries: Entry[]; hasFailed: boolean }>;

const pageOf = (index: number) => Math.floor(index / PAGE_SIZE);

export function entryAt(pages: Pages, index: number): Entry | undefined {
  return pages.get(pageOf(index))?.entries[index % PAGE_SIZE];
}

export function hasFailedAt(pages: Pages, index: number): boolean {
  return pages.get(pageOf(index))?.hasFailed ?? false;
}

/** A bounded cache of a conversation. An outdated page stays until its successor has arrived. */
export function createEntryPages(fetchEntries: (from: number, count: number) => Promise<Entry[]>) {
  const store = createStore<Pages>(() => new Map());
  const pending = new Set<number>();
  let wanted = { first: 0, last: -1, version: 0 };

  async function fetchPage(page: number, version: number): Promise<void> {
    pending.add(page);
    const entries = await fetchEntries(page * PAGE_SIZE, PAGE_SIZE).catch(() => null);
    pending.delete(page);
    // A failure is stored too, so that it is tried again only for a new version, as after a reconnection.
    const pages = store.getState();
    const fetched = { version, entries: entries ?? pages.get(page)?.entries ?? [], hasFailed: !entries };
    const distance = (other: number) => Math.max(wanted.first - other, other - wanted.last);
    const nearestFirst = [...new Map(pages).set(page, fetched)].sort(([a], [b]) => distance(a) - distance(b));
    store.setState(new Map(nearestFirst.slice(0, PAGE_LIMIT)), true);
    if (page >= wanted.first && page <= wanted.last) refresh(page);
  }

  function refresh(page: number): void {
    const isCurrent = store.getState().get(page)?.version === wanted.version;
    if (!isCurrent && !pending.has(page)) void fetchPage(page, wanted.version);
  }

  /** Says which entries are on screen, and at which version of the session. */
  function show(firstIndex: number, lastIndex: number, version: number): void {
    wanted = { first: pageOf(firstIndex), last: pageOf(lastIndex), version };
    for (let page = wanted.first; page <= wanted.last; page++) refresh(page);
  }

  return { store, show };
}
