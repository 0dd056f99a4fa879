import { writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { WEIGHTS } from "@brimful/core";
import { ClaudeBuilder } from "@brimful/transcripts/testing";
import { execaNode } from "execa";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../packages/sessions/src/testing/temporary-folder.ts";
import { recordFolder } from "./accuracy/recordings.ts";
import { METHODS, scoreRecording } from "./accuracy/score.ts";

test("characters / 4 is exact where the provider counted the output and the rest has four to a token", () => {
  // The first reply is mostly hidden thinking, which only the provider's count shows.
  const session = new ClaudeBuilder()
    .user("Go")
    .assistant({ input: 20_000, output: 900, thinking: "", text: "Done" })
    .user("pear".repeat(300))
    .assistant({ input: 21_200, output: 1, text: "Done" })
    .user("plum".repeat(499))
    .assistant({ input: 21_700, output: 1, text: "Done" });
  const recordings = recordFolder(temporaryFolder({ "a.jsonl": session.text() }));
  const [scores] = recordings.map((each) => scoreRecording(each, { weights: WEIGHTS, tokenizer: () => 0 }));
  const column = METHODS.indexOf("characters / 4");
  expect(scores?.forecast.map(({ errors }) => errors[column])).toEqual([0, 0]);
  expect(scores?.split.map(({ errors }) => errors[column])).toEqual([0, 0]);
});

test("the floor parses every line of a file that is larger than its heap", async () => {
  const file = join(homedir(), "large.jsonl");
  const lineOf = (length: number) => `${JSON.stringify({ text: "a".repeat(length) })}\n`;
  writeFileSync(file, lineOf(3_000_000) + lineOf(10_000).repeat(5000));
  const floor = new URL("speed/floor.cjs", import.meta.url);
  const { stdout } = await execaNode(floor, [file], { nodeOptions: ["--max-old-space-size=24"] });
  expect(stdout).toBe("5001");
});
