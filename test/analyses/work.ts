import type { Reading } from "@brimful/core";
import { estimatedReading } from "@brimful/sessions/testing";
import type { Reply, TranscriptBuilder } from "@brimful/transcripts/testing";

export const HOME = "/home/ada";

/** Lines of about ten tokens, each unlike the others. */
export function lines(from: number, to: number, name = "crate"): string {
  const line = (at: number) => `const ${name}${from + at} = weigh(pears, ${from + at});`;
  return Array.from({ length: to - from + 1 }, (_, at) => line(at)).join("\n");
}

/** As Claude Code's Read prints them. */
export function numbered(from: number, to: number, name?: string): string {
  let line = from;
  return lines(from, to, name).replace(/^/gm, () => `${line++}\t`);
}

const CALL_TOKENS = 20;

/** Scripts a session whose requests grow by what was added, and whose cache stays warm. */
export class Work<Builder extends TranscriptBuilder> {
  #cached = 0;
  #calls = 0;

  constructor(
    readonly builder: Builder,
    /** The next request's size. */
    public size = 10_000,
  ) {
    builder.user("Count the pears");
  }

  /** The result is left out where `output` is null, and its call's id is `lastCall`. */
  call(name: string, input: object, output: string | null = "ok"): this {
    this.#calls++;
    this.reply({ calls: [{ id: this.lastCall, name, input }] });
    if (output === null) return this;
    this.builder.result(this.lastCall, output);
    this.size += Math.round(output.length / 3);
    return this;
  }

  get lastCall(): string {
    return `call-${this.#calls}`;
  }

  reply(reply: Partial<Reply> = { text: "Done." }): this {
    this.builder.assistant({
      input: this.size,
      output: CALL_TOKENS,
      cached: Math.min(this.#cached, this.size),
      ...reply,
    });
    this.#cached = this.size;
    this.size += CALL_TOKENS;
    return this;
  }

  do(step: (builder: Builder, work: this) => unknown): this {
    step(this.builder, this);
    return this;
  }

  source(): Reading {
    return estimatedReading(this.builder, { HOME });
  }
}
