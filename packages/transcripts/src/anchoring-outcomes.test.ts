import { expect, test } from "vitest";
import { claudeCode } from "./agents/claude-code/index.ts";
import { ClaudeBuilder, prose } from "./testing/index.ts";
import { Transcript } from "./transcript.ts";

const reply = (input: number, model?: string) => ({
  input,
  output: 10,
  text: "Yes",
  ...(model && { model }),
});
const opened = () => new ClaudeBuilder().user("Hello").assistant(reply(20_000));
const recorded = () => new ClaudeBuilder().shape(prose(3000), [{ name: "Bash", description: "Runs." }]);
const loadsTool = [{ type: "tool_reference", tool_name: "mcp__db__query" }];

test.each([
  ["startUpRecorded", recorded().user("Hello").assistant(reply(3300))],
  ["startUpOverestimated", new ClaudeBuilder().user(prose(3000)).assistant(reply(2000))],
  ["startUpUnrecorded", opened()],
  ["explained", opened().user(prose(1000)).assistant(reply(21_100))],
  ["explained", opened().assistant(reply(20_010))],
  ["guessesResized", opened().result("search", loadsTool).assistant(reply(29_000))],
  ["poolsShrunk", opened().user("More").assistant(reply(25_000)).user("More").assistant(reply(24_000))],
  [
    "newItemsShrunk",
    opened().user(prose(4000)).assistant(reply(24_000)).user(prose(1000)).assistant(reply(24_200)),
  ],
  [
    "conversationShrunk",
    opened().user(prose(9000)).assistant(reply(29_000)).user("More").assistant(reply(27_000)),
  ],
  ["startUpGrew", opened().user("More").assistant(reply(25_000, "claude-sonnet-4-6"))],
  ["unattributed", opened().user("More").assistant(reply(25_000))],
])("a step names its outcome: %s", (kind, { records }) => {
  const transcript = new Transcript(claudeCode, () => null);
  for (const record of records) transcript.read(record);
  expect(transcript.ledger.snapshot().steps.at(-1)?.anchoring.kind).toBe(kind);
});
