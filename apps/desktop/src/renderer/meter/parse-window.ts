import { REQUESTS } from "@brimful/core/answers";

const UNITS: Record<string, number> = { k: 1e3, m: 1e6 };

/** Reads 272000, 272,000, 272k or 1.05M. Null for anything that the agent process would refuse. */
export function parseWindow(text: string): number | null {
  const [, digits, unit = ""] = /^(\d*\.?\d+)([km]?)$/.exec(text.toLowerCase().replace(/[\s,_]/g, "")) ?? [];
  const tokens = Math.round(Number(digits) * (UNITS[unit] ?? 1));
  return REQUESTS["_brimful/set_window"].params.shape.tokens.safeParse(tokens).data ?? null;
}
