import { appendFileSync, renameSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildReport } from "@brimful/core";
import { describe, expect, test } from "vitest";
import { ClaudeBuilder, CodexBuilder, NO_HOME, PiBuilder, prose } from "../testing/index.ts";
import { temporaryFolder } from "../testing/temporary-folder.ts";
import { LINE_LIMIT } from "./lines.ts";
import { peekTranscript } from "./peek.ts";
import { TranscriptFile } from "./transcript-file.ts";

const turn = (session, input, text = "Grüße 上下文") =>
  session.user(text).assistant({ input, output: 5, text: "Ok" });
const fileWith = (content) => new TranscriptFile(join(temporaryFolder({ "a.jsonl": content }), "a.jsonl"));

async function reportAfterUpdate(file) {
  await file.update();
  return buildReport(file.state(NO_HOME));
}

describe("reading", () => {
  const clean = turn(turn(new ClaudeBuilder(), 20_000), 20_020).text();

  test.each([
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["a byte-order mark", `\ufeff${clean}`],
    ["blank lines", `\n${clean.replaceAll("\n", "\n \n\r\n")}`],
    ["counts written as text", clean.replace(/(?<=_tokens":)\d+/g, '"$&"')],
    ["no last line break", clean.trimEnd()],
  ])("%s changes nothing", async (_name, text) => {
    expect(await reportAfterUpdate(fileWith(text))).toEqual(await reportAfterUpdate(fileWith(clean)));
  });

  test("damaged lines are skipped and counted", async () => {
    const deep = `{"type":"assistant","uuid":"d","message":{"content":[{"type":"tool_use","input":{"a":${"[".repeat(1e5)}${"]".repeat(1e5)}}}]}}`;
    const report = await reportAfterUpdate(
      fileWith(`{"cut\n${clean.replace("\n", "\n[1]\n\0\0\n")}${deep}\n`),
    );
    expect(report).toMatchObject({ reportedInputTokens: 20_020, diagnostics: { damagedLines: 4 } });
  });

  test("bodies are read back from the file, past a line of many chunks", async () => {
    const file = fileWith(turn(turn(new PiBuilder(), 900_000, prose(800_000)), 900_020, "Second").text());
    await file.update();
    expect(file.blocksOf(file.transcript.ledger.items).map((block) => block.text)).toEqual([
      prose(800_000),
      "Ok",
      "Second",
      "Ok",
    ]);
  });

  test("a fork's history is read from its parent's file, up to the fork", async () => {
    const parent = turn(new CodexBuilder({ id: "parent" }), 9000, "Shared");
    const history_base = { thread_id: "parent", end_ordinal_exclusive: parent.records.length };
    const fork = new CodexBuilder({ id: "fork", meta: { forked_from_id: "parent", history_base } });
    const folder = temporaryFolder({
      "2026/01/15/rollout-parent.jsonl": turn(parent, 70_000, "Later").text(),
      "2026/01/16/rollout-fork.jsonl": fork.text(),
    });
    const file = new TranscriptFile(join(folder, "2026/01/16/rollout-fork.jsonl"));
    expect(await reportAfterUpdate(file)).toMatchObject({
      session: { id: "fork", requests: 1 },
      usedTokens: 9005,
    });
    expect(file.blocksOf(file.transcript.ledger.items).map((block) => block.text)).toContain("Shared");
    expect(peekTranscript(file.path).ledger.snapshot().holdings.total).toBe(9005);
  });
});

describe("refusals name the cause", () => {
  test.each([
    ["", "is empty"],
    ["a,b\n1,2\n", "no line of it is a JSON record"],
    [Buffer.from(`\ufeff${new PiBuilder().user("Hi").text()}`, "utf16le"), "UTF-8"],
    ['{"level":"info"}\n', "not a Claude Code, Codex or Pi transcript"],
  ])("%#", async (content, cause) => {
    await expect(fileWith(content).update()).rejects.toThrow(cause);
  });

  test("for a path that is no file", async () => {
    const folder = temporaryFolder();
    symlinkSync(join(folder, "loop"), join(folder, "loop"));
    await expect(new TranscriptFile(folder).update()).rejects.toThrow("is a folder");
    await expect(new TranscriptFile(join(folder, "no")).update()).rejects.toThrow("does not exist");
    await expect(new TranscriptFile(join(folder, "loop")).update()).rejects.toThrow("leads back to itself");
  });

  test("for a line past the limit", async () => {
    const file = fileWith(new PiBuilder().text());
    truncateSync(file.path, LINE_LIMIT + 1_000_000);
    await expect(file.update()).rejects.toThrow("longer than the limit of 256 MiB");
  });
});

describe("following", () => {
  test("a half-written line is neither read nor called damaged until it is whole", async () => {
    const session = turn(new ClaudeBuilder(), 20_000);
    const file = fileWith(session.take());
    const more = turn(session, 20_020).take();
    appendFileSync(file.path, more.slice(0, -30));
    expect(await reportAfterUpdate(file)).toMatchObject({
      reportedInputTokens: 20_000,
      diagnostics: { damagedLines: 0 },
    });
    expect(await file.update()).toBe(false);
    appendFileSync(file.path, more.slice(-30));
    expect(await reportAfterUpdate(file)).toMatchObject({
      reportedInputTokens: 20_020,
      diagnostics: { damagedLines: 0 },
    });
  });

  const shorter = turn(new PiBuilder(), 3000).text();
  const longer = turn(turn(turn(new PiBuilder(), 2900), 2950), 3000).text();
  test.each([
    ["truncated", (path) => writeFileSync(path, shorter)],
    ["rewritten longer", (path) => writeFileSync(path, longer)],
    ["replaced", (path) => renameSync(fileWith(longer).path, path)],
  ])("a file that is %s is read afresh", async (_name, change) => {
    const file = fileWith(turn(turn(new PiBuilder(), 8000), 9000).text());
    await file.update();
    change(file.path);
    expect(await reportAfterUpdate(file)).toEqual(await reportAfterUpdate(new TranscriptFile(file.path)));
    expect((await reportAfterUpdate(file)).reportedInputTokens).toBe(3000);
  });
});

describe.each([ClaudeBuilder, CodexBuilder, PiBuilder])(
  "the head and tail of a long file from %o",
  (Builder) => {
    function long() {
      const session = turn(new Builder(), 20_000, "First prompt");
      for (let step = 1; step <= 300; step++) turn(session, 20_000 + step * 1750, prose(1600));
      return session;
    }

    test.each([
      ["give its title and total", long],
      ["give the start-up cost after a compaction", () => long().compaction("Summary")],
    ])("%s", async (_name, build) => {
      const file = fileWith(build().text());
      const whole = await reportAfterUpdate(file);
      const peeked = peekTranscript(file.path);
      expect(peeked.title).toBe("First prompt");
      expect(peeked.records).toBeLessThan(file.transcript.records * 0.7);
      expect(peeked.state("a", NO_HOME).snapshot.holdings.total / whole.usedTokens).toBeCloseTo(1, 3);
    });
  },
);

describe("a head and tail agree with the whole file", () => {
  const peekedReport = (session) =>
    buildReport(peekTranscript(fileWith(session.text()).path).state("a", NO_HOME));

  test.each([ClaudeBuilder, PiBuilder])("after a rewind to before the tail, from %o", (Builder) => {
    const session = turn(turn(new Builder(), 20_000), 21_000, prose(900));
    const fork = session.leaf;
    for (let step = 1; step <= 20; step++) turn(session, 21_000 + step * 1750, prose(1600));
    session.leaf = fork;
    expect(peekedReport(session.user("Another way")).reportedInputTokens).toBe(21_000);
  });

  test("on a model that Codex named only at the start of a long turn", () => {
    const session = turn(new CodexBuilder(), 20_000);
    session.user("Go").line("turn_context", { model: "gpt-5.5" });
    for (let step = 1; step <= 40; step++) {
      const calls = [{ id: `c${step}`, name: "shell", input: {} }];
      session.assistant({ input: 20_000 + step * 1000, calls }).result(`c${step}`, prose(950));
    }
    expect(peekedReport(session).session.model).toBe("gpt-5.5");
  });

  test("that a compaction which the user asked Codex for says nothing of the reserve", () => {
    const session = turn(new CodexBuilder(), 20_000).event("task_started");
    session
      .event("agent_message", { message: prose(30_000) })
      .usage({ input: 20_100 })
      .compaction("Summary");
    expect(peekedReport(turn(turn(session, 9000), 9100)).reserveSource).toBe("assumed");
  });
});
