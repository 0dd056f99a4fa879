import { appendFileSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "./fixture.ts";
import {
  accessibilityViolations,
  composer,
  conversation,
  eventually,
  expand,
  hasFocus,
  meter,
  popover,
  row,
  textOf,
} from "./page-parts.ts";
import { writeSession } from "./session-on-disk.ts";

test("the open popover follows a turn and then a compaction", async ({ start, home }) => {
  const session = writeSession(home, "Fix the checkout");
  session.run("npm test", "FAIL totals\n".repeat(5000), 40_000);
  const { page } = await start();

  await meter(page).hover();
  await textOf(page.getByRole("tooltip")).toMatch(/40,0\d\d \/ ~200,000 tokens · 20% full/);
  await meter(page).click();
  for (const label of ["Conversation", "Tool output", "Bash"]) await expand(page, label);
  await textOf(row(page, "npm test")).toMatch(/\dK/);

  session.run("cat build.log", "compiled module\n".repeat(9000), 100_000);
  await textOf(popover(page)).toMatch(/50% full .* cat build.log .* npm test/);

  session.compact("The totals test was fixed.");
  await textOf(popover(page)).toMatch(/Just compacted.* Compaction summaries/);
  expect(await row(page, "Tool output").count()).toBe(0);
  await textOf(conversation(page)).toContain("Context compacted");
  expect(await accessibilityViolations(page)).toEqual([]);

  session.turn("Carry on", "Done.", 24_000);
  await textOf(popover(page)).toContain("12% full");
  await textOf(popover(page)).not.toContain("Just compacted");
});

test("the meter and its rows work by keyboard alone", async ({ start, home }) => {
  writeSession(home, "Fix the checkout").run("npm test", "FAIL totals\n".repeat(5000), 40_000);
  const { page } = await start();
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await textOf(conversation(page)).toContain("npm test");

  await composer(page).press("Tab");
  expect(await hasFocus(meter(page))).toBe(true);
  await textOf(page.getByRole("tooltip")).toContain("20% full");
  expect(await accessibilityViolations(page)).toEqual([]);

  await press("Enter");
  await eventually(() => row(page, "Conversation").getAttribute("aria-expanded")).toBe("false");
  await press("Tab", "End", "ArrowUp", "ArrowUp", "ArrowRight", "ArrowRight");
  expect(await hasFocus(row(page, "Tool output"))).toBe(true);
  await press("Enter");
  await textOf(row(page, "Bash")).toMatch(/\dK/);
  expect(await accessibilityViolations(page)).toEqual([]);
  await press("ArrowLeft", "ArrowLeft", "Space");
  await eventually(() => row(page, "Tool output").count()).toBe(0);

  await press("Escape");
  await eventually(() => hasFocus(meter(page))).toBe(true);
  expect(await popover(page).count()).toBe(0);
  await press("Space");
  await eventually(() => popover(page).count()).toBe(1);
});

test("a long list shows its largest few, and the popover stays inside a small window", async ({
  start,
  home,
}) => {
  const session = writeSession(home, "Read the logs");
  for (let step = 1; step <= 12; step++)
    session.run(`cat ${step}.log`, "line\n".repeat(step * 100), 20_000 + step * step * 200);
  const { page } = await start();
  await page.setViewportSize({ width: 720, height: 480 });
  await meter(page).click();
  for (const label of ["Conversation", "Tool output", "Bash"]) await expand(page, label);

  await textOf(row(page, "cat ").first()).toContain("cat 12.log");
  expect(await row(page, "cat ").count()).toBe(5);
  await row(page, "7 more").click();
  await eventually(() => row(page, "cat ").count()).toBe(12);
  await eventually(async () => (await popover(page).boundingBox())?.y).toBeGreaterThanOrEqual(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(720);
});

test("what the transcript does not record is not shown as a measured 0", async ({ start, home }) => {
  writeSession(home, "Fix the checkout");
  const { page } = await start();
  await meter(page).click();
  await textOf(row(page, "MCP")).toBe("MCP none recorded");
  await expand(page, "Tools");
  await textOf(row(page, "Not recorded")).toMatch(/may hold .* ~?20.0K/);
});

test("an assumed window is changed in one click, or typed, and can be made automatic again", async ({
  start,
  home,
}) => {
  writeSession(home, "Fix the checkout");
  const { page } = await start();
  await meter(page).click();
  await textOf(popover(page)).toContain("Window assumed");
  await page.getByRole("button", { name: "1M", exact: true }).click();
  await textOf(meter(page)).toBe("20K / 1M");

  const other = page.getByLabel("Other window size");
  await other.fill("lots");
  await other.press("Enter");
  await textOf(page.getByRole("alert")).toContain("from 1K to 50M");
  await other.fill("272k");
  await other.press("Enter");
  await textOf(meter(page)).toBe("20K / 272K");

  await page.getByRole("button", { name: "Automatic" }).click();
  await textOf(meter(page)).toBe("20K / ~200K");
});

test("a typed window is kept on leaving the field, and says what it covers", async ({ start, home }) => {
  writeSession(home, "Fix the checkout");
  const { page } = await start();
  await meter(page).click();
  await textOf(popover(page)).toContain("covers all Claude Code sessions on claude-opus-4-6");
  const other = page.getByLabel("Other window size");
  await other.fill("1,5M");
  await other.press("Tab");
  await textOf(meter(page)).toBe("20K / 1.5M");
  expect(await other.inputValue()).toBe("1,500,000");

  await other.fill("300.000");
  await page.mouse.click(600, 100);
  await textOf(meter(page)).toBe("20K / 300K");

  await meter(page).click();
  await other.fill("500k");
  await other.press("Escape");
  await meter(page).click();
  expect(await other.inputValue()).toBe("300K");

  await other.fill("10k");
  await other.press("Enter");
  await textOf(popover(page)).toContain("Your 10K is not used");
  await textOf(meter(page)).toBe("20K / ~200K");
  expect(await accessibilityViolations(page)).toEqual([]);
});

test("a window that is set on the sample is not stored", async ({ start, home }) => {
  const { page } = await start();
  await meter(page).click();
  await page.getByRole("button", { name: "Change" }).click();
  await textOf(popover(page)).toContain("This changes only the sample.");
  await page.getByRole("button", { name: "1M", exact: true }).click();
  await textOf(meter(page)).toContain("/ 1M");
  expect(existsSync(join(home, ".config/brimful/settings.json"))).toBe(false);
});

test("damaged lines are counted, and a deleted file stays on screen", async ({ start, home }) => {
  const { file } = writeSession(home, "Fix the checkout");
  const { page } = await start();
  await textOf(conversation(page)).toContain("Fix the checkout");

  appendFileSync(file, '{"type":"user",\nnot a record\n');
  await textOf(page.getByRole("status")).toBe("2 damaged lines were skipped.");
  rmSync(file);
  await textOf(page.getByRole("status")).toContain("The transcript was deleted.");
  await textOf(conversation(page)).toContain("Fix the checkout");
  expect(await accessibilityViolations(page)).toEqual([]);
});
