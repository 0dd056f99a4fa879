import type { FindingPart } from "@brimful/protocol";
import type { Holding } from "../ledger/holdings.ts";
import type { Item } from "../ledger/item.ts";
import type { Reading } from "../reading/reading.ts";
import { counted } from "../report/format.ts";
import { type Draft, tokensIn, worthShowing } from "./draft.ts";
import { serverKey, skillKey, type UseKey, usesOf } from "./use.ts";

/** What each of the project's other recent sessions used. */
export type RecentUses = readonly ReadonlySet<UseKey>[];

/** A session that has only just begun has had no chance to use anything. */
const LEAST_REQUESTS = 3;

const KINDS = [
  {
    kind: "unused-mcp",
    noun: "MCP server",
    isListing: ({ category, group }: Item) => category === "mcp" && group !== undefined,
    keyOf: ({ group = "" }: Item) => serverKey(group),
  },
  {
    kind: "unused-skills",
    noun: "skill",
    // A list that could not be told apart is one item, and says nothing of which skills it holds.
    isListing: ({ category, kind }: Item) => category === "skills" && kind === "listEntry",
    keyOf: ({ label }: Item) => skillKey(label),
  },
] as const;

function partOf(key: UseKey, holdings: readonly Holding[], recent: RecentUses): FindingPart {
  const { group, label } = (holdings[0] as Holding).item;
  const part = {
    label: group ?? label,
    tokens: tokensIn(holdings),
    items: holdings.map(({ item }) => item.id),
  };
  if (recent.length === 0) return { ...part, note: "" };
  const used = recent.filter((uses) => uses.has(key)).length;
  const note = `used in ${used} of ${counted(recent.length, "recent session")}`;
  return { ...part, note, recentUse: { used, sessions: recent.length } };
}

export function unusedDrafts(reading: Reading, recent: RecentUses): Draft[] {
  const { steps, holdings } = reading.snapshot;
  if (steps.length < LEAST_REQUESTS) return [];
  let uses: Set<UseKey> | undefined;
  return KINDS.flatMap(({ kind, noun, isListing, keyOf }) => {
    const listings = holdings.filter(isListing);
    if (worthShowing(kind, [{ tokens: tokensIn(listings) }]).length === 0) return [];
    uses ??= usesOf(reading);
    const unused = new Map<UseKey, Holding[]>();
    for (const holding of listings) {
      const key = keyOf(holding.item);
      if (!uses.has(key) && !unused.get(key)?.push(holding)) unused.set(key, [holding]);
    }
    const parts = worthShowing(
      kind,
      Array.from(unused, ([key, members]) => partOf(key, members, recent)),
    );
    return { kind, title: `${counted(parts.length, noun)} loaded and never used`, parts };
  });
}
