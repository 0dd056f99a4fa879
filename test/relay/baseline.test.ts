import { BREAKDOWN_METHOD, type ContextReport } from "@brimful/protocol";
import { temporaryFolder } from "@brimful/sessions/testing";
import { expect, test } from "vitest";
import { type Step, say, usage } from "./fake-script.ts";
import { reportOf, setWindow, startFake } from "./start-fake.ts";
import { aggregatesIn, answerTo, breakdownsIn, meterAtResponse, totalOf } from "./through-relay.ts";

const words = (tokens: number) => "x".repeat(tokens * 3.5);

const conversationOf = (report: ContextReport) =>
  Object.fromEntries(report.groups[2]?.children?.map(({ id, tokens }) => [id.split(".")[1], tokens]) ?? []);

const toolCall = (output: string, fields: object = {}): Step[] => [
  { update: { sessionUpdate: "tool_call", toolCallId: "t", title: "Read", rawInput: words(20), ...fields } },
  {
    update: {
      sessionUpdate: "tool_call_update",
      toolCallId: "t",
      status: "completed",
      content: [{ type: "content", content: { type: "text", text: output } }],
      ...fields,
    },
  },
];

test("an agent's own total stands, and is split by the messages that were relayed", async () => {
  const letters = [...words(200)].map(say);
  const subagent = toolCall(words(900), { _meta: { claudeCode: { parentToolUseId: "task" } } });
  const stated = usage(10_000, 50_000, { _meta: { theirs: 1 } });
  const { client } = await startFake({
    turns: [[...toolCall(words(2000)), ...subagent, ...letters, stated]],
  });
  const opening = { cwd: "/", mcpServers: [], _meta: { systemPrompt: words(1000) } };
  const { sessionId } = await client.request<{ sessionId: string }>("session/new", opening);
  await client.prompt(sessionId, words(100));

  expect(aggregatesIn(client.received, sessionId).map((update) => ({ update }))).toEqual([stated]);
  expect(meterAtResponse(client, sessionId).breakdown).toMatchObject({
    systemPrompt: 1000,
    conversation: 9000,
  });
  const report = await reportOf(client, sessionId);
  expect(report).toMatchObject({ session: { agent: "acp" }, window: { tokens: 50_000, source: "agent" } });
  expect(conversationOf(report)).toEqual({
    userInput: 100,
    answers: 200,
    toolCalls: 21,
    toolOutput: 2000,
    unattributed: 6679,
  });
});

test("an agent that reports nothing gets an estimate, marked as one, that a compaction lowers", async () => {
  const summary = [{ type: "text", text: words(50) }];
  const compaction = { sessionUpdate: "compaction_update", compactionId: "c", status: "completed" };
  const turns = [[say(words(600))], [{ update: { ...compaction, summary } }, { update: compaction }]];
  const { client } = await startFake({ turns });
  const sessionId = await client.newSession();
  const image = { type: "image", mimeType: "image/png", data: "A".repeat(2_000_000) };
  await client.request("session/prompt", { sessionId, prompt: [image] });

  const meter = meterAtResponse(client, sessionId);
  expect(meter).toMatchObject({
    used: 4000 + 1366 + 600,
    size: 0,
    _meta: { brimful: { basis: "estimated" } },
  });
  expect(totalOf(meter.breakdown)).toBe(meter.used);
  await client.prompt(sessionId, "/compact");
  expect(meterAtResponse(client, sessionId).used).toBe(4050);
});

test("a session that is loaded twice counts its replay once", async () => {
  const { client } = await startFake({ replay: [say(words(300))] });
  for (const times of [1, 2]) {
    await client.request("session/load", { sessionId: "old", cwd: "/", mcpServers: [] });
    await client.waitFor(() => aggregatesIn(client.received, "old").length === times);
  }
  expect(aggregatesIn(client.received, "old").map(({ used }) => used)).toEqual([4300, 4300]);
});

test("an agent's own breakdown stands", async () => {
  const breakdown = {
    systemPrompt: 1,
    tools: 2,
    rules: 3,
    skills: 4,
    mcp: 5,
    subagents: 6,
    conversation: 79,
  };
  const turn = [{ notify: BREAKDOWN_METHOD, params: { breakdown } }, usage(100)];
  const { client } = await startFake({ turns: [turn] });
  const sessionId = await client.newSession();
  await client.prompt(sessionId, "Hello.");

  expect((await reportOf(client, sessionId)).breakdown).toEqual(breakdown);
  expect(breakdownsIn(client.received, sessionId)).toEqual([breakdown]);
  expect(aggregatesIn(client.received, sessionId)).toHaveLength(1);
});

test("the user's window wins over the agent's", async () => {
  const home = temporaryFolder();
  setWindow(home, "acp/fake-agent", 64_000);
  const { client } = await startFake({ turns: [[usage(9000)]] }, home);
  const sessionId = await client.newSession();
  await client.prompt(sessionId, "Hello.");

  expect(aggregatesIn(client.received, sessionId)).toMatchObject([{ used: 9000, size: 64_000 }]);
});

test("/context takes the place of the agent's command, and never reaches it", async () => {
  const availableCommands = [{ name: "context", description: "Theirs" }, { name: "compact" }];
  const onOpen = [{ update: { sessionUpdate: "available_commands_update", availableCommands } }];
  const { client, agentReceived } = await startFake({ onOpen, turns: [[usage(9000)]] });
  const sessionId = await client.newSession();
  await client.prompt(sessionId, "Hello.");

  expect(client.updates()[0]).toMatchObject({
    availableCommands: [
      { name: "compact" },
      { name: "context", description: expect.stringMatching(/^Show/) },
    ],
  });
  expect(await answerTo(client, sessionId, " /context ")).toMatch(/System prompt[\s\S]*Conversation/);
  expect(await answerTo(client, sessionId, "/context nonsense")).toContain("Unknown subcommand");
  await expect(client.prompt("unheard-of", "/context")).rejects.toThrow("no such session");
  expect(agentReceived()).not.toContain("/context");
  expect(await answerTo(client, sessionId, "/contexts")).toBe("You said: /contexts");
});

test("/context is advertised for an agent without commands, and answers while a turn runs", async () => {
  const { client } = await startFake({ turns: [[{ untilCancelled: true }]] });
  const sessionId = await client.newSession();
  const turn = client.prompt(sessionId, words(10));
  await client.waitFor((message) => JSON.stringify(message).includes('[{"name":"context"'));

  expect(conversationOf(await reportOf(client, sessionId))).toEqual({ userInput: 10 });
  client.cancel(sessionId);
  expect(await turn).toEqual({ stopReason: "cancelled" });
});
