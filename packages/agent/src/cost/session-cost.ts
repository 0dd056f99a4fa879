import type { Response } from "@brimful/core";
import type { Cost } from "@brimful/core/footer";
import { type ListPrices, loadListPrices } from "./list-prices.ts";

const NOTHING: Cost = { amount: 0, isListPrice: false, isAtLeast: false };

/** Pi states 0 for a model that it has no prices for. */
const needsPrices = ({ usage }: Response) => usage !== null && !usage.cost;

/** One request with no price makes the sum unknown, where leaving it out would make it too low. */
function add(sum: Cost | null, response: Response, prices: ListPrices | null): Cost | null {
  const { usage } = response;
  if (sum === null || usage === null) return sum;
  if (usage.cost) return { ...sum, amount: sum.amount + usage.cost };
  const amount = prices?.(response) ?? null;
  if (amount === null) return null;
  return { amount: sum.amount + amount, isListPrice: true, isAtLeast: sum.isAtLeast || !usage.isOutputExact };
}

/** By ledger: the sum of its first responses. Only the latest response's usage ever changes. */
const settled = new WeakMap<readonly Response[], { count: number; sum: Cost | null }>();

/**
 * The agent's own figures where it states them, else list prices. Takes a whole ledger's `responses`,
 * and when given the same array again, adds only what is new.
 */
export async function sessionCost(responses: readonly Response[]): Promise<Cost | null> {
  const progress = settled.get(responses) ?? { count: 0, sum: NOTHING };
  settled.set(responses, progress);
  const prices = responses.slice(progress.count).some(needsPrices) ? await loadListPrices() : null;
  for (const response of responses.slice(progress.count, -1)) {
    progress.sum = add(progress.sum, response, prices);
    progress.count++;
  }
  const latest = responses.at(-1);
  const sum = latest ? add(progress.sum, latest, prices) : null;
  return sum === NOTHING ? null : sum;
}

export function requestCost(response: Response): Promise<Cost | null> {
  return sessionCost([response]);
}
