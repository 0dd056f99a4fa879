import { formatExactTokens } from "@brimful/core";
import { REQUESTS } from "@brimful/core/answers";

const UNITS: Record<string, number> = { k: 1e3, m: 1e6 };

/** No model comes near this, so a reading above it is not what was meant. */
const MOST_TOKENS = 50_000_000;

const GROUPED = /^[1-9]\d{0,2}([.,\s_'’])\d{3}(?:\1\d{3})*$/;
const DECIMAL = /^\d*[.,]?\d+$/;

/** A comma and a point each mark thousands in some countries and decimals in others, so both are tried. */
export function parseWindow(text: string): { tokens: number } | { problem: string } {
  const [, figure = "", unit = ""] = /^(.*?)\s*([km]?)$/.exec(text.trim().toLowerCase()) ?? [];
  const readings = [
    ...(DECIMAL.test(figure) && (unit || /^\d+$/.test(figure)) ? [figure.replace(",", ".")] : []),
    ...(GROUPED.test(figure) ? [figure.replace(/\D/g, "")] : []),
  ];
  const isAllowed = (tokens: number) =>
    tokens <= MOST_TOKENS && REQUESTS["_brimful/set_window"].params.shape.tokens.safeParse(tokens).success;
  const [tokens, other] = readings
    .map((each) => Math.round(Number(each) * (UNITS[unit] ?? 1)))
    .filter(isAllowed);
  if (tokens === undefined) return { problem: "Enter a size from 1K to 50M, such as 272K." };
  if (other === undefined) return { tokens };
  return {
    problem: `That could be ${formatExactTokens(tokens)} or ${formatExactTokens(other)}. Write it in full.`,
  };
}
