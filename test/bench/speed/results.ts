export interface Result {
  work: string;
  figure: string;
  /** The same against something else that was measured in this run. */
  ratio?: string;
  target?: string;
  isMet?: boolean;
}

export function quantile(values: readonly number[], share: number): number {
  return (
    values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ??
    Number.NaN
  );
}

export const milliseconds = (time: number) => `${time < 10 ? time.toFixed(2) : Math.round(time)} ms`;

export function timed(work: string, time: number, most?: number): Result {
  return { work, figure: milliseconds(time), ...(most && { target: `${most} ms`, isMet: time <= most }) };
}

export function compared(work: string, time: number, [name, other]: [string, number], most?: number): Result {
  const ratio = `${(time / other).toFixed(2)} × ${name} (${milliseconds(other)})`;
  return {
    work,
    figure: milliseconds(time),
    ratio,
    ...(most && { target: `${most} ×`, isMet: time / other <= most }),
  };
}

export function sized(work: string, mebibytes: number, most?: number): Result {
  const figure = `${Math.round(mebibytes)} MiB`;
  return { work, figure, ...(most && { target: `${most} MiB`, isMet: mebibytes <= most }) };
}
