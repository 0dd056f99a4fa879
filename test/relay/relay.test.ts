import { PassThrough } from "node:stream";
import { Relay, type RelayOptions, relayAgent } from "@brimful/agent/relay";
import { temporaryFolder } from "@brimful/sessions/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fakeAgentCommand } from "./fake-script.ts";
import { totalOf } from "./through-relay.ts";

type Exchange = [sender: "client" | "agent", message: unknown][];

const env = { HOME: temporaryFolder() };
const lineOf = (message: unknown) => `${JSON.stringify(message)}\n`;
const update = (fields: object) => ({ method: "session/update", params: { sessionId: "s", update: fields } });
const content = { type: "text", text: "Some text." };

const CONVERSATION: Exchange = [
  ["client", { id: 1, method: "initialize", params: {} }],
  ["agent", { id: 1, result: { agentInfo: { name: "other" } } }],
  [
    "client",
    {
      id: 2,
      method: "session/new",
      params: { cwd: "/", mcpServers: [{ name: "m" }], _meta: { systemPrompt: "Be brief." } },
    },
  ],
  ["agent", { id: 2, result: { sessionId: "s" } }],
  ["client", { id: 3, method: "session/prompt", params: { sessionId: "s", prompt: [content] } }],
  ["agent", update({ sessionUpdate: "agent_message_chunk", content })],
  ["agent", update({ sessionUpdate: "agent_message_chunk", content })],
  ["agent", update({ sessionUpdate: "tool_call", toolCallId: "t", title: "Read", rawInput: { path: "a" } })],
  ["agent", { id: 3, method: "session/request_permission", params: { sessionId: "s" } }],
  ["client", { id: 3, result: {} }],
  [
    "agent",
    update({ sessionUpdate: "tool_call_update", toolCallId: "t", status: "failed", rawOutput: "No." }),
  ],
  [
    "agent",
    update({ sessionUpdate: "usage_update", used: 900, size: 8000, cost: { amount: 1, currency: "USD" } }),
  ],
  ["agent", { id: 3, result: { stopReason: "end_turn" } }],
  [
    "agent",
    update({
      sessionUpdate: "compaction_update",
      compactionId: "c",
      status: "completed",
      summary: [content],
    }),
  ],
];

async function play(exchange: Exchange, options: Partial<RelayOptions> = {}) {
  const seen = { client: [] as string[], agent: [] as string[], problems: [] as string[] };
  const relay = new Relay({
    env,
    toClient: (line) => seen.client.push(String(line)),
    toAgent: (line) => seen.agent.push(String(line)),
    onProblem: (problem) => seen.problems.push(problem),
    ...options,
  });
  for (const [sender, message] of exchange) {
    const line = Buffer.from(lineOf(message));
    if (sender === "client") relay.fromClient(line);
    else void relay.fromAgent(line);
  }
  const session = relay.session("s");
  await relay.close();
  return { ...seen, session };
}

const sentBy = (exchange: Exchange, who: string) =>
  exchange.filter(([sender]) => sender === who).map(([, message]) => lineOf(message));

/** The lines that the relay writes itself are the only ones here with a `jsonrpc` field. */
const isAdded = (line: string) => line.startsWith('{"jsonrpc"');

/** Replaces the value at the end of a random walk into the message. */
function mutate(value: unknown, [step, ...rest]: number[], replacement: unknown): unknown {
  const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
  if (step === undefined || keys.length === 0) return replacement;
  const key = keys[step % keys.length] as keyof typeof value;
  const copy = Array.isArray(value) ? [...value] : { ...(value as object) };
  return Object.assign(copy, { [key]: mutate((value as object)[key], rest, replacement) });
}

test("damaged conversations pass unchanged and in order, and are counted without a fault", async () => {
  const odd = fc.constantFrom(-1, 0.5, 1e308, "__proto__", "s", JSON.parse('{"__proto__":{"text":1}}'));
  const mutation = fc.tuple(
    fc.nat(CONVERSATION.length - 1),
    fc.array(fc.nat(9), { maxLength: 4, size: "max" }),
    fc.oneof(odd, fc.jsonValue()),
  );
  const repeats = fc.shuffledSubarray(CONVERSATION);
  const property = fc.asyncProperty(
    fc.array(mutation, { maxLength: 4 }),
    repeats,
    async (mutations, more) => {
      const exchange = structuredClone(CONVERSATION).concat(more);
      for (const [at, path, replacement] of mutations) {
        const [sender, message] = exchange[at] as Exchange[number];
        exchange[at] = [sender, mutate(message, path, replacement)];
      }
      const { client, agent, problems, session } = await play(exchange);

      expect(problems).toEqual([]);
      expect(agent).toEqual(sentBy(exchange, "client"));
      expect(client.filter((line) => !isAdded(line))).toEqual(sentBy(exchange, "agent"));
      const parts = Object.values(session?.reading().snapshot.holdings.totals ?? {});
      expect(parts.filter((part) => !Number.isSafeInteger(part) || part < 0)).toEqual([]);
    },
  );
  await fc.assert(property, { seed: Number(process.env.BRIMFUL_FUZZ_SEED ?? 5), numRuns: 400 });
});

test("a fault in the accounting is reported, and the conversation goes on", async () => {
  const onChange = () => {
    throw new Error("Broken.");
  };
  const { client, problems } = await play(CONVERSATION, { onChange });

  expect(problems).toContain("The context could not be counted: Broken.");
  expect(client.filter((line) => !isAdded(line))).toEqual(sentBy(CONVERSATION, "agent"));
});

test("the host hears of changes, and can read a session's figures and bodies", async () => {
  const changed: string[] = [];
  const { session } = await play(CONVERSATION.slice(0, -1), { onChange: (id) => changed.push(id) });
  const { holdings } = session?.reading().snapshot ?? {};
  const items = holdings?.filter(({ category }) => category === "answers").map(({ item }) => item) ?? [];

  expect(changed).toContain("s");
  expect(totalOf(holdings?.totals)).toBe(900);
  expect(session?.reading().blocksOf(items)).toMatchObject([{ text: "Some text.Some text." }]);
});

test.each([
  ["agent", '{"id":3,"result":{"', "client"],
  ["agent", '{"id":3,"method":"fs/write_text_file","params":{"', "agent"],
  ["client", '{"id":3,"result":{"', "agent"],
] as const)("where the %s's %s… is too long, the %s stops waiting", async (sender, head, waiter) => {
  const sent: unknown[] = [];
  const to = (who: string) => (line: Buffer) => sent.push([who, JSON.parse(String(line))]);
  await new Relay({ env, toClient: to("client"), toAgent: to("agent") }).refuse(sender, Buffer.from(head));

  expect(sent).toMatchObject([[waiter, { id: 3, error: { code: -32600 } }]]);
});

test("the host gets a crashed agent's status and the end of its stderr", async () => {
  const turns = [[{ stderr: `${"noise\n".repeat(3000)}out of cider\n` }, { exit: 7 }]];
  const [input, output] = [new PassThrough(), new PassThrough()];
  const { child, exited } = relayAgent({
    command: fakeAgentCommand(env.HOME, { turns }),
    env,
    input,
    output,
  });
  input.write(lineOf({ id: 1, method: "session/prompt", params: { sessionId: "s" } }));

  expect(await exited).toEqual({ status: 7, signal: null, failure: null });
  expect(child.stderrTail()).toMatch(/noise\nout of cider\n$/);
  expect(child.stderrTail()).toHaveLength(8192);
});
