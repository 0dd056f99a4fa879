import { randomBytes } from "node:crypto";
import { shareable } from "@brimful/core";
import { allRows, ClaudeBuilder, PiBuilder, prose, reportOf, tokensOf } from "@brimful/sessions/testing";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, test } from "vitest";

const started = (model = "claude-opus-4-6") =>
  new ClaudeBuilder({ model }).user("Hello").assistant({ input: 20_000, output: 5, text: "Hi" });
const row = (report, id) => allRows(report.groups).find((each) => each.id === id);
const bash = (id, command = "npm test") => ({ id, name: "Bash", input: { command } });
const forecastOf = async (text, model) => (await reportOf(started(model).user(text))).usedTokens - 20_005;

describe("anchoring", () => {
  test("a step's items are fitted to its growth, and only their split is an estimate", async () => {
    const session = started()
      .user("Go")
      .assistant({ input: 20_012, output: 100, calls: [bash("a"), bash("b")] });
    const report = await reportOf(
      session
        .result("a", prose(3000))
        .result("b", prose(1000))
        .assistant({ input: 25_112, output: 5, text: "Ok" }),
    );
    expect(row(report, "conversation.toolOutput")).toMatchObject({ tokens: 5000, evidence: "estimated" });
    expect(row(report, "conversation.toolOutput").children[0].children[0].tokens / 5000).toBeCloseTo(0.75, 1);
  });

  test("growth that nothing explains is Unattributed, and is given back first when it leaves", async () => {
    const session = started().user("Go").assistant({ input: 29_000, output: 5, text: "Ok" });
    const grown = await reportOf(session);
    expect(tokensOf(grown, "conversation.userInput")).toBeLessThan(20);
    expect(tokensOf(grown, "conversation.unattributed")).toBeGreaterThan(8950);
    const shrunk = await reportOf(session.user("Again").assistant({ input: 20_030, output: 5, text: "Ok" }));
    expect(tokensOf(shrunk, "conversation.unattributed")).toBeLessThan(20);
    expect(shrunk.breakdown.tools).toBe(grown.breakdown.tools);
  });

  test("content that left without a record is taken from the conversation, and the report says so", async () => {
    const session = started().user(prose(100_000)).assistant({ input: 130_000, output: 5, text: "Ok" });
    const report = await reportOf(session.user("Go").assistant({ input: 60_000, output: 5, text: "Ok" }));
    expect(report.usedTokens).toBe(60_005);
    expect(report.breakdown.tools).toBeGreaterThan(19_900);
    expect(report.diagnostics.removedWithoutRecord / 70_000).toBeCloseTo(1, 2);
  });

  test("hidden thinking is the output less what is visible, whatever its signature's length", async () => {
    const report = await reportOf(
      started().user("Go").assistant({ input: 20_012, output: 6000, thinking: "", text: "Ok" }),
    );
    expect(row(report, "conversation.thinking").evidence).toBe("derived");
    expect(tokensOf(report, "conversation.thinking") / 6000).toBeCloseTo(1, 2);
  });

  test("a signature is not counted as text", async () => {
    const session = started().user("Go").assistant({ input: 20_012, thinking: "" });
    const signature = randomBytes(3000).toString("base64");
    session.records.at(-1).message.content[0].signature = signature;
    expect(tokensOf(await reportOf(session), "conversation.thinking")).toBeLessThan(
      countTokens(signature) / 2,
    );
  });

  test.each([
    ["claude-opus-4-6", 20_030, 0],
    ["claude-sonnet-4-5", 26_030, 6000],
  ])("the growth, not %s's habit, says whether thinking outlives its turn", async (model, input, kept) => {
    const session = started(model)
      .user("Go")
      .assistant({ input: 20_012, output: 6005, thinkingTokens: 6000, thinking: "", text: "Ok" });
    const report = await reportOf(session.user("Next").assistant({ input, output: 5, text: "Ok" }));
    expect(tokensOf(report, "conversation.thinking")).toBe(kept);
    expect(tokensOf(report, "conversation.unattributed") + report.diagnostics.removedWithoutRecord).toBe(0);
  });

  test("a model with another tokenizer resizes every row instead of adding Unattributed", async () => {
    const session = started().user(prose(30_000)).assistant({ input: 53_000, output: 5, text: "Ok" });
    const report = await reportOf(
      session.user("Go").assistant({ input: 70_000, output: 5, text: "Ok", model: "claude-opus-4-8" }),
    );
    expect(tokensOf(report, "conversation.unattributed")).toBe(0);
    expect(tokensOf(report, "conversation.userInput") / 33_000).toBeCloseTo(70 / 53, 0.8);
  });

  test("an unknown model's scale is learned from its earlier steps", async () => {
    const session = new PiBuilder({ model: "homemade-7b" })
      .user("Hello")
      .assistant({ input: 2000, output: 5, text: "Hi" });
    const cost = Math.round(countTokens(prose(3000)) * 1.35);
    for (let step = 1; step <= 3; step++)
      session.user(prose(3000)).assistant({ input: 2000 + step * (cost + 5), output: 5, text: "Ok" });
    const report = await reportOf(session.user(prose(3000)));
    expect((report.usedTokens - report.reportedInputTokens) / cost).toBeCloseTo(1, 1);
  });

  test("a Claude name on a model that counts like GPT is seen through", async () => {
    const tools = [
      {
        name: "Bash",
        description: JSON.stringify(Array.from({ length: 900 }, (_, id) => ({ id, userName: "x" }))),
      },
    ];
    const [prompt, schema] = [countTokens(prose(4000)), countTokens(JSON.stringify(tools[0]))];
    const session = new ClaudeBuilder({ model: "claude-opus-4-8" }).user("Hi").shape(prose(4000), tools);
    const report = await reportOf(session.assistant({ input: prompt + schema + 6, output: 5, text: "Hi" }));
    expect(report.breakdown.systemPrompt / prompt).toBeCloseTo(1, 1.7);
  });

  test("it is also seen through in a fork, which records its start-up only with its second request", async () => {
    const [prompt, rules] = [prose(4000), "Keep crates under 25kg (see §4.2).\n".repeat(200)];
    const tool = { name: "Bash", description: prose(9000) };
    const input = countTokens(prompt) + countTokens(rules) + countTokens(JSON.stringify(tool)) + 6;
    const session = new ClaudeBuilder({ model: "claude-opus-4-8" })
      .user("Hi")
      .attachment({ type: "instructions", files: [{ path: "/shop/CLAUDE.md", content: rules }] }, rules)
      .assistant({ input, output: 5, text: "Hi" })
      .user("Go")
      .shape(prompt, [tool])
      .assistant({ input: input + 11, output: 5, text: "Gone" });
    const { breakdown } = await reportOf(session);
    expect(breakdown.rules / countTokens(rules)).toBeCloseTo(1, 1.7);
    expect(breakdown.systemPrompt / countTokens(prompt)).toBeCloseTo(1, 1.7);
  });
});

describe("the estimate", () => {
  test("base64 inside text costs far more than a token for four characters", async () => {
    expect(await forecastOf(randomBytes(30_000).toString("base64"))).toBeGreaterThan(40_000 * 0.6);
  });

  test("a CJK character costs about a token", async () => {
    expect((await forecastOf("上下文窗口里装了什么".repeat(300))) / 3000).toBeCloseTo(1, 1);
  });

  test("Claude from 4.7 needs more tokens for the same text", async () => {
    expect(await forecastOf(prose(2000), "claude-opus-4-7")).toBeGreaterThan(
      (await forecastOf(prose(2000))) * 1.15,
    );
  });
});

test("the shareable report holds no message, command or home directory", async () => {
  const rules = {
    type: "instructions",
    files: [{ path: "/srv/ada/shop/CLAUDE.md", content: "secret rule" }],
  };
  const session = new ClaudeBuilder({ cwd: "/srv/ada/shop" })
    .user("secret prompt")
    .attachment(rules, "secret rule");
  session.assistant({
    input: 20_000,
    thinking: "secret plan",
    text: "secret answer",
    calls: [bash("a", "echo secret")],
  });
  session
    .result("a", "secret output")
    .attachment({ type: "edited_text_file", filename: "secret.ts", snippet: "secret" });
  const report = await reportOf(session);
  expect(JSON.stringify(report)).toContain("echo secret");
  const shared = JSON.stringify(shareable(report, "/srv/ada"));
  expect(shared).not.toMatch(/secret|ada/);
  expect(shared).toContain('"Bash 1"');
  expect(shared).toContain("~/shop/CLAUDE.md");
});
