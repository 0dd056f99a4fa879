import { expect, test } from "vitest";
import { ApiRules } from "./api-rules.ts";
import type { Block, Item, ModelRequest } from "./request-body.ts";

const text = { type: "text", text: "Go on." };
const call = { type: "tool_use", id: "a", input: {} };
const result = (content: string) => ({ type: "tool_result", tool_use_id: "a", content });

const messages = (...contents: Block[][]): ModelRequest => ({
  api: "messages",
  body: {
    model: "m",
    messages: contents.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content })),
  },
});
const responses = (...input: Item[]): ModelRequest => ({ api: "responses", body: { model: "m", input } });

test.each([
  ["not paired", messages([text], [call], [text])],
  ["not paired", messages([text], [text], [result("Pears")])],
  ["come first", messages([text], [call], [text, result("Pears")])],
  ["empty", messages([text], [], [text])],
  ["No output", responses({ type: "function_call", call_id: "a" })],
  ["No call", responses({ type: "function_call_output", call_id: "a" })],
])("a broken history is refused: %s", (fault, request) => {
  expect(new ApiRules().faultIn(request)).toContain(fault);
});

test("thinking is taken back only behind the history that it followed", () => {
  const rules = new ApiRules();
  rules.noteReply(messages([text], [call], [result("Pears")]), "Ripe?", []);
  const after = (output: string) =>
    messages([text], [call], [result(output)], [{ type: "thinking", thinking: "Ripe?" }, text], [text]);
  expect(rules.faultIn(after("Pears"))).toBeUndefined();
  expect(rules.faultIn(after("A stub"))).toContain("signature");
});

test("an item with its id is taken back only with its reasoning", () => {
  const rules = new ApiRules();
  const [reasoning, answer] = [{ id: "rs_1" }, { id: "msg_1" }];
  const events = [reasoning, answer].map((item) => ({ type: "response.output_item.done", item }));
  rules.noteReply(responses(), "Ripe?", events);
  expect(rules.faultIn(responses(reasoning, answer))).toBeUndefined();
  expect(rules.faultIn(responses(answer))).toContain("without its reasoning");
});
