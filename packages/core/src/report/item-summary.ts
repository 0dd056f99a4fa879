import type { Holding } from "../ledger/holdings.ts";
import { CATEGORIES, type Category } from "./categories.ts";
import { shortPath } from "./short-paths.ts";

/** An item as an analysis lists it. */
export interface ItemSummary {
  /** The number that its body is asked for by. */
  item: number;
  category: Category;
  /** Its tool, its kind of injected text or its category. It never holds user text. */
  label: string;
  /** Its path, its command or the start of its text. `shareable` removes it. */
  excerpt?: string;
  tokens: number;
}

/** A path inside `cwd` is written from there. */
export function summariseItem({ item, tokens }: Holding, cwd: string | null): ItemSummary {
  const { id, category, group, label } = item;
  const excerpt = shortPath(label, cwd);
  return { item: id, category, label: group ?? CATEGORIES[category].label, excerpt, tokens };
}
