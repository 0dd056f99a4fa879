import type { Response, Usage } from "@brimful/core";
import type { ModelPrice } from "@pydantic/genai-prices";

/** In US dollars. Null for a model that has no list price, or a request that reported no usage. */
export type ListPrices = (response: Response) => number | null;

/** Prices change by date, and some by the time of day, but never within one of these. */
const PERIOD_MS = 30 * 60_000;

/** A gateway or a cloud puts its own prefix, and its own spelling, on the maker's name for a model. */
function namesOf(model: string): string[] {
  const bare = model.replace(/^.*(?:\/|anthropic\.)/, "").replace(/(?:-v\d+(?::\d+)?|@\d{8})$/, "");
  return [model, bare, bare.replace(/(?<=^claude.*\d)\.(?=\d)/, "-")];
}

/** The prompt's size picks the tier for the whole request. */
function rateOf(price: ModelPrice[string], { inputTokens }: Usage): number | undefined {
  if (typeof price !== "object") return price;
  return price.tiers.findLast(({ start }) => inputTokens > start)?.price ?? price.base;
}

function priceOf(usage: Usage, prices: ModelPrice): number | null {
  const input = rateOf(prices.input_mtok, usage);
  if (input === undefined) return null;
  const write = rateOf(prices.cache_write_mtok, usage) ?? input;
  const longWrites = Math.min(usage.longCacheWriteTokens ?? 0, usage.cacheWriteTokens);
  const perMillion =
    Math.max(0, usage.inputTokens - usage.cacheReadTokens - usage.cacheWriteTokens) * input +
    usage.cacheReadTokens * (rateOf(prices.cache_read_mtok, usage) ?? input) +
    (usage.cacheWriteTokens - longWrites) * write +
    longWrites * (rateOf(prices.cache_write_1h_mtok, usage) ?? write) +
    usage.outputTokens * (rateOf(prices.output_mtok, usage) ?? 0);
  return perMillion / 1e6;
}

/**
 * The catalogue is the one that was bundled: nothing here asks it to update. It gives the rates, and the
 * sum is done here because its own takes seconds over a long session.
 */
async function load(): Promise<ListPrices> {
  const { calcPrice } = await import("@pydantic/genai-prices");
  const known = new Map<string, ModelPrice | null>();

  function pricesAt(model: string, time: number): ModelPrice | null {
    for (const name of namesOf(model)) {
      const found = calcPrice({}, name, { timestamp: new Date(time) });
      if (found) return found.model_price;
    }
    return null;
  }

  function priceOfPass(model: string, usage: Usage, period: number): number | null {
    const key = `${period} ${model}`;
    if (!known.has(key)) known.set(key, pricesAt(model, period * PERIOD_MS));
    const prices = known.get(key);
    return prices ? priceOf(usage, prices) : null;
  }

  return ({ model, usage, startedAt, endedAt }) => {
    if (model === null || usage === null) return null;
    const period = Math.floor((startedAt ?? endedAt ?? Date.now()) / PERIOD_MS);
    let sum = priceOfPass(model, usage, period);
    for (const pass of usage.otherPasses ?? []) {
      const price = priceOfPass(pass.model ?? model, pass.usage, period);
      sum = sum === null || price === null ? null : sum + price;
    }
    return sum;
  };
}

let loading: Promise<ListPrices> | undefined;

export function loadListPrices(): Promise<ListPrices> {
  loading ??= load();
  return loading;
}
