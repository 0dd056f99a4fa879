import { homedir } from "node:os";
import type { Reading } from "@brimful/core";
import { expect, it } from "vitest";
import { openingOf } from "./acp-content.ts";
import { BaselineSource } from "./baseline-source.ts";

function relayed() {
  const source = new BaselineSource("one", openingOf());
  const send = (sessionUpdate: string, fields: object) =>
    source.items.readUpdate({ sessionUpdate, ...fields });
  return {
    send,
    say: (text: string) => send("agent_message_chunk", { content: { type: "text", text } }),
    read: () => source.reading(null, "acp/default", { HOME: homedir() }, {}),
  };
}

/** All but the system prompt. */
function conversationOf({ snapshot, blocksOf }: Reading) {
  return snapshot.items.slice(1).map((item) => [item.label, blocksOf([item])[0]?.text]);
}

it("leaves a reading as it was while a message and a call go on growing", () => {
  const { send, say, read } = relayed();
  send("tool_call", { toolCallId: "1", title: "Run" });
  say("Hello");
  const before = read();
  say(" there");
  send("tool_call_update", { toolCallId: "1", title: "Run ls", rawInput: "ls" });
  send("tool_call_update", { toolCallId: "1", status: "completed", rawOutput: "a.txt" });

  expect(conversationOf(before)).toEqual([
    ["Run", "Run"],
    ["Hello", "Hello"],
  ]);
  const after = read();
  expect(conversationOf(after)).toEqual([
    ["Run ls", "ls"],
    ["Hello there", "Hello there"],
    ["Run ls", "a.txt"],
  ]);
  const [, call, , output] = after.snapshot.items;
  expect(output?.call).toBe(call);
  expect(after.snapshot.items.every((item) => after.snapshot.holdings.get(item))).toBe(true);
});

it("names a streamed message by all its words in the compaction that dropped it", () => {
  const { send, say, read } = relayed();
  say("Hello");
  say(" there");
  send("compaction_update", { compactionId: "1", status: "completed" });
  expect(read().snapshot.pastCompactions[0]?.holdings.at(-1)?.item.label).toBe("Hello there");
});
