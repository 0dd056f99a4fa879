import { join } from "node:path";
import { buildReport } from "@brimful/core";
import { describe, expect, test } from "vitest";
import { readSession } from "./open-session.ts";
import { ClaudeBuilder, prose, reportOf, temporaryFolder } from "./testing/index.ts";

const read = (id: string) => ({ id, name: "Read", input: { file_path: `/shop/${id}.ts` } });

describe("responses that share an id", () => {
  const withOneId = ({ records }: ClaudeBuilder) => ({
    records: records.map((record) =>
      record.type === "assistant"
        ? { ...record, message: { ...(record.message as object), id: "same" } }
        : record,
    ),
  });

  test("are told apart by their sizes", async () => {
    const session = new ClaudeBuilder().user("Read them");
    session
      .assistant({ input: 20_000, output: 40, text: "First", calls: [read("a")] })
      .result("a", prose(5000));
    session
      .assistant({ input: 25_100, output: 40, text: "Next", calls: [read("b")] })
      .result("b", prose(5000));
    const report = await reportOf(withOneId(session.assistant({ input: 30_200, output: 9, text: "Done" })));
    expect([report.session.requests, report.usedTokens]).toEqual([3, 30_209]);
  });

  test("are one response where a result came between lines of the same size", async () => {
    const session = new ClaudeBuilder().user("Read them");
    for (const id of ["a", "b"])
      session.assistant({ input: 20_000, output: 80, calls: [read(id)] }).result(id, "Text");
    expect((await reportOf(withOneId(session))).session.requests).toBe(1);
  });
});

test("going on from old lines that were written again undoes nothing", async () => {
  const session = new ClaudeBuilder().user("Hello").assistant({ input: 20_000, output: 5, text: "Hi" });
  const [old, oldLeaf] = [session.records.slice(), session.leaf];
  session.compaction("First").user("Next").assistant({ input: 20_100, output: 5, text: "Ok" });
  for (const record of old) session.raw(record);
  session.leaf = oldLeaf;
  session.line({ type: "system", subtype: "stop_hook_summary" }).compaction("Second");
  session.user("Last").assistant({ input: 20_200, output: 5, text: "Ok" });
  expect((await reportOf(session)).session).toMatchObject({ requests: 3, compactions: 2 });
});

describe("a subagent that inherits its parent's context", () => {
  const parent = new ClaudeBuilder({ id: "lead" })
    .user("Hello")
    .assistant({ input: 15_000, output: 5, text: "Hi" });
  parent.user(prose(60_000)).assistant({ input: 75_000, output: 5, text: "Read" });
  const child = new ClaudeBuilder({ id: "child", agentId: "a1" })
    .raw({ type: "fork-context-ref", agentId: "a1", parentSessionId: "lead", parentLastUuid: parent.leaf })
    .user("Check the tax")
    .assistant({ input: 75_020, output: 5, text: "Fine" });
  parent.compaction("Later");

  const path = "shop/lead/subagents/agent-a1.jsonl";
  const open = (files: Record<string, string>) =>
    readSession({ session: join(temporaryFolder({ ...files, [path]: child.text() }), path) });

  test("holds the parent's conversation up to the fork, under its own name", async () => {
    const reading = await open({ "shop/lead.jsonl": parent.text() });
    const { usedTokens, breakdown, session } = buildReport(reading);
    expect([usedTokens, session.compactions]).toEqual([75_025, 0]);
    expect(Math.round(breakdown.conversation / 1000)).toBe(60);
    expect(reading.digest.facts).toMatchObject({ id: "a1", parentId: "lead", title: "Check the tax" });
  });

  test("does not file it under tools when the parent's file is gone", async () => {
    expect(buildReport(await open({})).breakdown.conversation).toBeGreaterThan(50_000);
  });
});
