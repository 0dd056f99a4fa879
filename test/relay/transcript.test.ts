import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryFolder } from "@brimful/sessions/testing";
import { ClaudeBuilder, CodexBuilder, PiBuilder } from "@brimful/transcripts/testing";
import { expect, test } from "vitest";
import { say, usage } from "./fake-script.ts";
import { reportOf, setWindow, startFake } from "./start-fake.ts";
import { aggregatesIn, breakdownsIn, meterAtResponse, totalOf } from "./through-relay.ts";

const CLAUDE = "@agentclientprotocol/claude-agent-acp";
const claudeFile = (home: string, id: string) => join(home, ".claude/projects/-shop", `${id}.jsonl`);

const exchange = (input: number, builder: ClaudeBuilder | CodexBuilder | PiBuilder) =>
  builder.user("Hello.").assistant({ input, output: 100, text: "Hello to you." }).take();

function write(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

test.each([
  [CLAUDE, ClaudeBuilder, ".claude/projects/-shop/a.jsonl"],
  ["codex-acp", CodexBuilder, ".codex/sessions/2026/01/15/rollout-2026-01-15T09-00-00-a.jsonl"],
  ["pi-acp", PiBuilder, ".pi/agent/sessions/--shop--/2026-01-15T09-00-00-000Z_a.jsonl"],
])("%s's total is replaced by its transcript's, with its cost and window", async (name, Builder, path) => {
  const home = temporaryFolder();
  const cost = { amount: 0.5, currency: "USD" };
  const append = { append: exchange(20_000, new Builder({ id: "a" })), to: join(home, path) };
  const turn = [usage(777, 300_000, { cost }), { sleep: 100 }, append, usage(888, 300_000)];
  const { client } = await startFake({ name, sessionIds: ["a"], turns: [turn] }, home);
  await client.prompt(await client.newSession(), "Hello.");

  const meter = meterAtResponse(client, "a");
  expect(meter).toMatchObject({ used: 20_100, size: 300_000, cost });
  expect(totalOf(meter.breakdown)).toBe(20_100);
  expect(new Set(aggregatesIn(client.received, "a").map(({ used }) => used))).toEqual(new Set([20_100]));
  expect(await reportOf(client, "a")).toMatchObject({ usedTokens: 20_100, breakdown: meter.breakdown });
});

test("a transcript that is written after the response still has the last word", async () => {
  const home = temporaryFolder();
  const [builder, to] = [new ClaudeBuilder({ id: "a" }), claudeFile(home, "a")];
  const turns = [
    [{ append: exchange(20_000, builder), to }],
    [usage(999), { append: exchange(20_200, builder), to, lateBy: 800 }],
  ];
  const { client } = await startFake({ name: CLAUDE, sessionIds: ["a"], turns }, home);
  await client.prompt(await client.newSession(), "Hello.");
  await client.prompt("a", "Hello.");
  await client.waitFor((message) => aggregatesIn([message], "a")[0]?.used === 20_300);

  expect(aggregatesIn(client.received, "a").map(({ used }) => used)).not.toContain(999);
});

test("a compaction never takes the meter below the start-up cost", async () => {
  const home = temporaryFolder();
  const [builder, to] = [new ClaudeBuilder({ id: "a" }), claudeFile(home, "a")];
  const first =
    exchange(20_000, builder) + builder.user("word ".repeat(9000)).take() + exchange(30_000, builder);
  const turns = [
    [{ append: first, to }],
    [usage(851), { append: builder.compaction("Greetings.").take(), to }],
  ];
  const { client } = await startFake({ name: CLAUDE, sessionIds: ["a"], turns }, home);
  await client.prompt(await client.newSession(), "Hello.");
  await client.prompt("a", "/compact");

  const meter = meterAtResponse(client, "a");
  expect(meter._meta?.brimful.basis).toBe("compacted");
  expect(meter.used).toBeLessThan(21_000);
  expect(Math.min(...aggregatesIn(client.received, "a").map(({ used }) => used))).toBeGreaterThan(19_000);
});

test("sessions are loaded, resumed, forked and closed apart from each other", async () => {
  const home = temporaryFolder();
  const sizes = { loaded: 10_000, resumed: 20_000, forked: 30_000 };
  for (const [id, input] of Object.entries(sizes))
    write(claudeFile(home, id), exchange(input, new ClaudeBuilder({ id })));
  setWindow(home, "claude-code/claude-opus-4-6", 64_000);
  const { client } = await startFake({ name: CLAUDE, sessionIds: ["forked"], onOpen: [usage(1)] }, home);
  await Promise.all([
    client.request("session/load", { sessionId: "loaded", cwd: "/shop" }),
    client.request("session/resume", { sessionId: "resumed", cwd: "/elsewhere" }),
    client.request("session/fork", { sessionId: "loaded", cwd: "/shop" }),
  ]);

  for (const [id, input] of Object.entries(sizes)) {
    await client.waitFor((message) => breakdownsIn([message], id).length > 0);
    expect(aggregatesIn(client.received, id)[0]).toMatchObject({ used: input + 100, size: 64_000 });
  }
  await client.request("session/close", { sessionId: "loaded" });
  await expect(reportOf(client, "loaded")).rejects.toThrow("no such session");
  expect((await reportOf(client, "resumed")).usedTokens).toBe(20_100);
});

test("another session is answered while a large transcript loads", async () => {
  const home = temporaryFolder();
  const builder = new ClaudeBuilder({ id: "large" });
  for (let step = 1; step <= 4000; step++) builder.user("word ".repeat(3000)).assistant({ input: step * 50 });
  write(claudeFile(home, "large"), builder.text());
  const { client } = await startFake({ name: CLAUDE }, home);
  await client.request("session/load", { sessionId: "large", cwd: "/shop" });

  let answered = 0;
  for (; aggregatesIn(client.received, "large").length === 0; answered++) await client.request("_ping", {});
  expect(answered).toBeGreaterThan(5);
});

test.each([null, "not a transcript\n"])(
  "a known agent whose file is %j keeps its own totals",
  async (text) => {
    const home = temporaryFolder();
    if (text) write(claudeFile(home, "a"), text);
    const turns = [
      [say("One."), usage(9000)],
      [say("Two."), usage(9500)],
    ];
    const { client } = await startFake({ name: CLAUDE, sessionIds: ["a"], turns }, home);
    await client.prompt(await client.newSession(), "Hello.");
    expect(totalOf(meterAtResponse(client, "a").breakdown)).toBe(9000);
    await client.prompt("a", "Hello.");

    expect(aggregatesIn(client.received, "a").map(({ used }) => used)).toEqual([9000, 9500]);
    expect(totalOf(meterAtResponse(client, "a").breakdown)).toBe(9500);
  },
);

test("a transcript that the agent has stopped writing is given up", async () => {
  const home = temporaryFolder();
  const append = { append: exchange(90_000, new ClaudeBuilder({ id: "a" })), to: claudeFile(home, "a") };
  const turns = [[append, usage(90_100)], [usage(9000)], [usage(9500)]];
  const { client } = await startFake({ name: CLAUDE, sessionIds: ["a"], turns }, home);
  await client.prompt(await client.newSession(), "Make a plan.");
  await client.prompt("a", "Clear the context, and carry it out.");
  await client.waitFor((message) => totalOf(breakdownsIn([message], "a")[0]) === 9000);
  await client.prompt("a", "Go on.");

  const totals = aggregatesIn(client.received, "a").map(({ used }) => used);
  expect(totals.slice(totals.indexOf(9000))).toEqual([9000, 9500]);
});

test("an agent under another name is read if its transcript is found", async () => {
  const home = temporaryFolder();
  const append = { append: exchange(20_000, new ClaudeBuilder({ id: "a" })), to: claudeFile(home, "a") };
  const { client } = await startFake({ name: "wrapper", sessionIds: ["a"], turns: [[append]] }, home);
  await client.prompt(await client.newSession(), "Hello.");

  expect((await reportOf(client, "a")).session.agent).toBe("claude-code");
  await client.waitFor((message) => aggregatesIn([message], "a")[0]?.used === 20_100);
});
