import type { Reading, Response } from "@brimful/core";
import { buildFooter, type Cost, type Footer } from "@brimful/core/footer";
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

/** By a session's first response: all but the latest of those last summed, and their sum. */
const settled = new WeakMap<Response, { responses: readonly Response[]; sum: Cost | null }>();

/**
 * The agent's own figures where it states them, else list prices. Given a later snapshot's `responses`,
 * it adds only what is new.
 */
export async function sessionCost(responses: readonly Response[]): Promise<Cost | null> {
  const [first, latest] = [responses[0], responses.at(-1)];
  if (!first || !latest) return null;
  const earlier = responses.slice(0, -1);
  const known = settled.get(first);
  const isContinued = known?.responses.every((response, index) => response === earlier[index]);
  const start = known && isContinued ? known : { responses: [], sum: NOTHING };
  const added = earlier.slice(start.responses.length);
  const prices = [...added, latest].some(needsPrices) ? await loadListPrices() : null;
  const before = added.reduce((sum, response) => add(sum, response, prices), start.sum);
  settled.set(first, { responses: earlier, sum: before });
  const sum = add(before, latest, prices);
  return sum === NOTHING ? null : sum;
}

/** `statedCost` is the running agent's own figure, which stands in place of one worked out here. */
export async function pricedFooter(reading: Reading, statedCost?: Cost): Promise<Footer> {
  return buildFooter(reading, statedCost ?? (await sessionCost(reading.snapshot.responses)));
}
