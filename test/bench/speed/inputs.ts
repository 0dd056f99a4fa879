import { randomInt, randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { ClaudeBuilder, type TranscriptBuilder } from "@brimful/transcripts/testing";

export const MB = 1_000_000;

const WORDS =
  "cart total price line tax order await return const user error value index list the of to is not with".split(
    " ",
  );
const word = () => WORDS[randomInt(WORDS.length)];

const LINES = Array.from({ length: 5000 }, (_, number) => {
  const words = Array.from({ length: randomInt(2, 9) }, word).join(randomInt(3) === 0 ? "." : " ");
  return `${number % 900}\t${"  ".repeat(randomInt(4))}${words}("${word()}", ${randomInt(9999)});${randomInt(40) === 0 ? " // → é" : ""}`;
});

/** About this many characters, at the median: real items' sizes have a long tail. */
function textOf(characters: number): string {
  const count = Math.min(
    1200,
    Math.ceil((characters / 50) * (0.25 + Math.random() / (1.05 - Math.random()))),
  );
  const start = randomInt(LINES.length - count);
  return LINES.slice(start, start + count).join("\n");
}

const CHARACTERS_PER_TOKEN = 2.6;

const START_UP = 21_000;
const COMPACTS_AT = 165_000;

const tokensOf = (text: string) => Math.ceil(text.length / CHARACTERS_PER_TOKEN);

/** The lines of as many turns as fill the context or `bytes`. */
function fill(session: TranscriptBuilder, bytes: number, summary: string): string {
  let lines = "";
  let input = START_UP + tokensOf(summary);
  for (let step = 0; input < COMPACTS_AT && lines.length < bytes; step++) {
    if (step % 15 === 0) session.user(`Fix the ${word()} ${word()} in the ${word()}.`);
    // These sizes give about 90 requests to the megabyte, as real Claude Code transcripts have.
    const [text, result] = [textOf(120), textOf(2050)];
    const id = `toolu_${randomUUID()}`;
    const call =
      step % 3 === 0
        ? { id, name: "Read", input: { file_path: `/projects/shop/src/${word()}/${word()}.ts` } }
        : {
            id,
            name: "Bash",
            input: { command: `grep -rn ${word()} src/${word()} | head -${randomInt(5, 90)}` },
          };
    const output = tokensOf(text) + 60 + randomInt(200);
    session.assistant({
      input,
      cached: Math.max(0, input - 1500),
      output,
      thinking: "",
      text,
      calls: [call],
    });
    session.result(id, result);
    input += output + tokensOf(result) + 15;
    lines += session.take();
  }
  return lines + session.assistant({ input, output: 4, text: "Done." }).take();
}

/**
 * A new session of about this size, compacted whenever it is full. Each stretch comes from a builder of
 * its own, so that a gigabyte is never in memory. Returns the builder to go on from.
 */
export function writeSession<Builder extends TranscriptBuilder>(
  path: string,
  bytes: number,
  create: (id: string) => Builder,
): Builder {
  mkdirSync(dirname(path), { recursive: true });
  let previous: Builder | null = null;
  for (let written = 0; ; written = statSync(path).size) {
    const session = create(randomUUID());
    const summary = previous ? textOf(5000) : "";
    if (previous) {
      // Only a file's first header is written.
      session.take();
      Object.assign(session, { leaf: "leaf" in previous ? previous.leaf : null }).compaction(summary);
    }
    appendFileSync(path, fill(session, bytes - written, summary));
    if (statSync(path).size >= bytes) return session;
    previous = session;
  }
}

export const claudeSession = (id: string) => new ClaudeBuilder({ id });

export const projectFolder = (home: string) => join(home, ".claude/projects/-projects-shop");

/** Sessions that were last written a day or more ago. */
export function writeHistory(home: string, count: number, bytes: number): void {
  for (let number = 1; number <= count; number++) {
    const path = join(projectFolder(home), `${randomUUID()}.jsonl`);
    writeSession(path, bytes * (0.2 + 1.6 * Math.random()), claudeSession);
    const time = Date.now() / 1000 - 86_400 - number * 600;
    utimesSync(path, time, time);
  }
}
