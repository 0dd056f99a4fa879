import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { type Step, say, usage } from "../relay/fake-script.ts";
import {
  button,
  converse,
  draftOf,
  permission,
  sessionRows,
  startDriven,
  startSession,
  update,
} from "./driven-parts.ts";
import { test } from "./fixture.ts";
import {
  accessibilityViolations,
  composer,
  conversation,
  distanceFromEnd,
  eventually,
  hasFocus,
  meter,
  runCommand,
  tab,
  textOf,
  title,
} from "./page-parts.ts";

const think = (text: string) => update("agent_thought_chunk", { content: { type: "text", text } });

const OPTIONS = [
  { optionId: "no", name: "Reject", kind: "reject_once" },
  { optionId: "yes", name: "Allow", kind: "allow_once" },
];

const askToRun = (command: string): Step[] => [
  update("tool_call", { toolCallId: command, name: "Bash", title: "Tidy up", rawInput: { command } }),
  { ask: "session/request_permission", params: { toolCall: { toolCallId: command }, options: OPTIONS } },
];

test("a new session takes a prompt of several lines, and its meter fills", async ({ start, home }) => {
  const { page, received } = await startDriven(start, home, { turns: [[say("**Done.**"), usage(42_000)]] });
  await textOf(title(page)).toBe("New session");
  await eventually(() => hasFocus(composer(page))).toBe(true);
  expect(await accessibilityViolations(page)).toEqual([]);
  await tab(page, "Context").click();
  await textOf(page.getByRole("main")).toContain("The context is known once the model has answered.");
  await textOf(meter(page)).not.toMatch(/\d/);

  await composer(page).pressSequentially("Fix it");
  await composer(page).press("Shift+Enter");
  await composer(page).pressSequentially("now");
  await button(page, "Send").click();
  await textOf(conversation(page)).toMatch(/^Fix it now ~\d+ Done\. ~\d+$/);
  await textOf(meter(page)).toBe("42K / 200K");
  await textOf(title(page)).toBe("Fix it now");
  expect(received("session/new")).toEqual([{ cwd: join(home, "shop"), mcpServers: [] }]);
  expect(received("session/prompt")[0]?.prompt).toEqual([{ type: "text", text: "Fix it\nnow" }]);
  expect(JSON.stringify(received("initialize"))).not.toMatch(/"(readTextFile|writeTextFile|terminal)":true/);
});

test("thinking, an answer, a plan and a diff stream in, and outlive a reload", async ({ start, home }) => {
  const gate = (name: string) => ({ untilFile: join(home, name) });
  const plan = (second: string) =>
    update("plan", {
      entries: [
        { content: "Read the code", status: "completed", priority: "high" },
        { content: "Fix the race", status: second, priority: "high" },
      ],
    });
  const diff = { type: "diff", path: join(home, "shop/cart.ts"), oldText: "a\nb\nc\n", newText: "a\nB\nc\n" };
  const turn = [
    [think("It may be "), think("a race."), gate("thought")],
    [plan("in_progress"), say("First <b>half</b>"), gate("half"), say(" and the rest."), gate("rest")],
    [
      update("tool_call", { toolCallId: "1", kind: "edit", title: "Edit cart.ts", content: [diff] }),
      gate("edit"),
    ],
    [update("tool_call_update", { toolCallId: "1", status: "completed" }), plan("completed")],
    [
      update("tool_call", {
        toolCallId: "2",
        name: "Bash",
        title: "npm test",
        status: "failed",
        rawOutput: "1 failed",
      }),
    ],
  ].flat();
  const { page } = await startDriven(start, home, { turns: [turn] });
  const pass = (name: string) => writeFileSync(join(home, name), "");
  await runCommand(page, "Fix it");
  await textOf(conversation(page)).toBe("Fix it Thinking… It may be a race.");
  expect(await accessibilityViolations(page)).toEqual([]);

  pass("thought");
  await textOf(conversation(page)).toBe("Fix it It may be a race. First <b>half</b>");
  await composer(page).fill("And then");
  await page.reload();
  await textOf(page.getByRole("region", { name: "Plan" })).toBe(
    "Plan 1 of 2 done Read the code Fix the race",
  );
  await draftOf(page).toBe("And then");
  await composer(page).press("Enter");
  await textOf(page.getByRole("alert")).toContain("Fake is still working.");
  await draftOf(page).toBe("And then");
  pass("half");
  await textOf(conversation(page)).toContain("First <b>half</b> and the rest.");

  pass("rest");
  await page.getByRole("button", { name: /^Edit cart.ts running \+1 −1/ }).click();
  await textOf(conversation(page)).toContain("cart.ts +1 −1 a - b + B c");
  expect(await accessibilityViolations(page)).toEqual([]);
  pass("edit");
  await page.getByRole("button", { name: /^Bash npm test failed ~\d/ }).click();
  await textOf(conversation(page)).toContain("Output 1 failed");
  await textOf(page.getByRole("region", { name: "Plan" })).toBe("Plan 2 of 2 done");
});

test("a permission request waits through a reload and a look at another session", async ({ start, home }) => {
  const { page } = await startDriven(start, home, {
    turns: [[...askToRun("rm -r build"), ...askToRun("ls")]],
  });
  await runCommand(page, "Tidy");
  await textOf(permission(page)).toBe("Fake asks for permission Tidy up command: rm -r build Reject Allow");
  await textOf(conversation(page)).toContain("Bash Tidy up waiting");
  expect(await hasFocus(composer(page))).toBe(true);
  expect(await accessibilityViolations(page)).toEqual([]);

  await startSession(page, "Fake", "~");
  expect(await permission(page).count()).toBe(0);
  await sessionRows(page).filter({ hasText: "needs permission" }).click();
  await page.reload();
  await button(page, "Reject").click();
  await textOf(conversation(page)).toMatch(/Bash Tidy up rejected .*"optionId":"no"/);
  await textOf(permission(page)).toContain("command: ls");
  await button(page, "Allow").click();
  await textOf(conversation(page)).toContain('"optionId":"yes"');
});

test("stopping a turn withdraws its request, and an agent that will not stop can be ended", async ({
  start,
  home,
}) => {
  const stubborn = [...askToRun("make"), { untilFile: join(home, "never") }];
  const { page } = await startDriven(start, home, {
    turns: [[say("Going"), { untilCancelled: true }], stubborn],
  });
  await runCommand(page, "Go");
  await textOf(conversation(page)).toContain("Going");
  expect(await button(page, "Close").getAttribute("aria-disabled")).toBe("true");
  await button(page, "Stop").click();
  await textOf(conversation(page)).toContain("You stopped this turn.");

  await runCommand(page, "Again");
  await permission(page).waitFor();
  await button(page, "Stop").click();
  await textOf(conversation(page)).toContain('{"outcome":{"outcome":"cancelled"}}');
  await button(page, "Force stop").click();
  await textOf(page.getByRole("alert")).toContain("Fake has stopped");
  await textOf(conversation(page)).toContain("Bash Tidy up stopped");
});

test("the agent's modes, models and commands are offered", async ({ start, home }) => {
  const select = (id: string, category: string, ...names: string[]) => {
    const options = names.map((name) => ({ value: name.toLowerCase(), name }));
    return { id, name: id, category, type: "select", currentValue: options[0]?.value, options };
  };
  const configOptions = [
    select("Model", "model", "Large", "Small"),
    select("Effort", "thought_level", "Low", "High"),
    select("Mode", "mode", "Ask", "Plan"),
  ];
  const availableCommands = [{ name: "compact", description: "Summarise" }];
  const { page, received } = await startDriven(start, home, {
    session: { configOptions },
    onOpen: [update("available_commands_update", { availableCommands })],
    turns: [[update("current_mode_update", { currentModeId: "plan" }), say("Compacted.")]],
  });
  const chosen = (name: string) =>
    eventually(() => page.getByRole("combobox", { name, exact: true }).inputValue());
  await page.getByRole("combobox", { name: "Model" }).selectOption("Small");
  await chosen("Model").toBe("small");
  await button(page, "More settings").click();
  await page.getByRole("combobox", { name: "Effort" }).selectOption("High");
  await chosen("Effort").toBe("high");
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.keyboard.press("Escape");

  await composer(page).fill("/c");
  const menu = page.getByRole("listbox", { name: "Commands" });
  await textOf(menu).toMatch(/^\/context .* \/cd Move to another folder.* \/compact Summarise$/);
  await runCommand(page, "/pwd");
  await textOf(page.getByRole("main")).toContain(`Folder: ${join(home, "shop")} Session: not saved`);
  await converse(page, "/compact", "Compacted.");
  await chosen("Mode").toBe("plan");
  await runCommand(page, "/context all");
  await textOf(page.getByRole("tabpanel").last()).toContain("Conversation");
  expect(received("session/prompt").map(({ prompt }) => prompt)).toEqual([
    [{ type: "text", text: "/compact" }],
  ]);
});

test("an agent without config options has its modes and models set the older way", async ({
  start,
  home,
}) => {
  const modes = { currentModeId: "a", availableModes: ["a", "b"].map((id) => ({ id, name: id })) };
  const models = {
    currentModelId: "x",
    availableModels: ["x", "y"].map((id) => ({ modelId: id, name: id })),
  };
  const { page, received } = await startDriven(start, home, { session: { modes, models } });
  await page.getByRole("combobox", { name: "Mode", exact: true }).selectOption("b");
  await page.getByRole("combobox", { name: "Model" }).selectOption("y");
  await eventually(() => page.getByRole("combobox", { name: "Model" }).inputValue()).toBe("y");
  expect([...received("session/set_mode"), ...received("session/set_model")]).toMatchObject([
    { modeId: "b" },
    { modelId: "y" },
  ]);
});

test("a long answer is shown whole and followed to its end, with few entries in the page", async ({
  start,
  home,
}) => {
  const calls = Array.from({ length: 1500 }, (_, index) =>
    update("tool_call", {
      toolCallId: `${index}`,
      name: "Read",
      title: `file ${index}`,
      status: "completed",
    }),
  );
  const paragraphs = Array.from({ length: 300 }, (_, index) => [
    say(`Paragraph ${index} has **bold** words and \`code\` in it, and goes on for a while.\n\n`),
    { sleep: 2 },
  ]);
  const { page } = await startDriven(start, home, { turns: [[...calls, ...paragraphs.flat()]] });
  await converse(page, "Go", "Paragraph 299");
  await eventually(() => conversation(page).locator("strong").count()).toBe(300);
  await eventually(() => distanceFromEnd(page)).toBeLessThan(2);
  expect(await conversation(page).locator(".entry").count()).toBeLessThan(40);
  await conversation(page).press("Home");
  await textOf(conversation(page)).toMatch(/^Go ~\d+ Read file 0 /);
});
