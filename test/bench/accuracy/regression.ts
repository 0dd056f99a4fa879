import { sumOf } from "@brimful/core";

export interface Observation {
  counts: readonly number[];
  tokens: number;
}

const ROUNDS = 8;
const SWEEPS = 200;

/** An observation's usual error is a few percent of its size, and a few tokens at the least. */
const errorOf = (tokens: number) => 0.04 * tokens + 4;

export const dot = (a: readonly number[], b: readonly number[]) =>
  a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0);

export interface Prior {
  value: number;
  /** How far from `value` the weight may well lie. */
  spread: number;
  least?: number;
}

/**
 * Least squares on relative errors, pulled towards the priors so that rare features do not overfit.
 * Each round trusts the outliers of the one before less: they hold content that was not recorded.
 */
export function regress(observations: readonly Observation[], priors: readonly Prior[]): number[] {
  const weights = priors.map((prior) => prior.value);
  for (let round = 0; round < ROUNDS; round++) {
    const matrix = priors.map(({ spread }, row) =>
      priors.map((_, column) => (row === column ? spread ** -2 : 0)),
    );
    const targets = priors.map(({ value, spread }) => value * spread ** -2);
    for (const { counts, tokens } of observations) {
      const trust = 1 / (errorOf(tokens) ** 2 + (tokens - dot(counts, weights)) ** 2);
      counts.forEach((count, row) => {
        if (count === 0) return;
        const line = matrix[row] as number[];
        for (let column = 0; column < counts.length; column++)
          (line[column] as number) += trust * count * (counts[column] as number);
        (targets[row] as number) += trust * count * tokens;
      });
    }
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      matrix.forEach((line, at) => {
        const step = ((targets[at] as number) - dot(line, weights)) / (line[at] as number);
        weights[at] = Math.max(priors[at]?.least ?? 0, (weights[at] as number) + step);
      });
    }
  }
  return weights;
}

export function median(values: readonly number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.slice(Math.floor((sorted.length - 1) / 2), Math.floor(sorted.length / 2) + 1);
  return sorted.length === 0 ? null : sumOf(middle, Number) / middle.length;
}
