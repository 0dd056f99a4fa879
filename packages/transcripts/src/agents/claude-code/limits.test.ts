import { NO_FACTS } from "@brimful/core";
import { expect, test } from "vitest";
import { limitHints } from "./limits.ts";
import { shownWindow } from "./shown-window.ts";

/** `files` are by the end of their paths. A test cannot write where managed settings lie. */
function hintsWith(files: Record<string, object>, model = "claude-opus-4-8") {
  const facts = { ...NO_FACTS, agentVersion: "2.1.341", model, cwd: "/projects/shop" };
  return limitHints(facts, { HOME: "/home/ada" }, (path) => ({
    ...Object.entries(files).find(([end]) => path.replaceAll("\\", "/").endsWith(end))?.[1],
  }));
}

test("managed settings outrank the local ones", () => {
  const files = {
    "managed-settings.json": { autoCompactWindow: 210_000 },
    "settings.local.json": { autoCompactWindow: 220_000 },
  };
  expect(hintsWith(files).chosenWindow).toBe(210_000);
});

test("a model's setting holds for its other spellings, and auto undoes the general one", () => {
  const having = (autoCompactWindow: unknown) => ({
    "ada/.claude/settings.json": {
      autoCompactWindow: 300_000,
      modelSettings: { "claude-opus-4-8": { autoCompactWindow } },
    },
  });
  expect(hintsWith(having(200_000), "us.anthropic.claude-opus-4-8-20260101-v1:0").chosenWindow).toBe(200_000);
  expect(hintsWith(having(200_000), "claude-opus-4-7").chosenWindow).toBe(300_000);
  expect(hintsWith(having("auto")).chosenWindow).toBeUndefined();
});

test("[1m] in the settings holds only for the model that it names", () => {
  const files = { "ada/.claude/settings.json": { model: "sonnet[1m]" } };
  expect(hintsWith(files, "claude-sonnet-4-6").agentWindow).toBe(1_000_000);
  expect(hintsWith(files, "claude-opus-4-6").agentWindow).toBeUndefined();
});

test.each([
  [362_000, 91, 400_000],
  [362_000, 36, 1_000_000],
  [150_000, 60, 250_000],
  [9000, 3, undefined],
  [410_000, 100, undefined],
])("%d tokens shown as %d percent are within %s", (inputTokens, usedPercent, window) => {
  const input = { usage: { inputTokens, outputTokens: 0 }, usedPercent, windowTokens: 1_000_000 };
  expect(shownWindow(input, "2.1.341", 400_000)).toBe(window);
});
