import type { Holding } from "../ledger/holdings.ts";
import { CATEGORIES, type Category } from "./categories.ts";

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
  const isInside = cwd !== null && label.startsWith(cwd) && /[\\/]/.test(label.charAt(cwd.length));
  const excerpt = isInside ? label.slice(cwd.length + 1) : label;
  return { item: id, category, label: group ?? CATEGORIES[category].label, excerpt, tokens };
}
