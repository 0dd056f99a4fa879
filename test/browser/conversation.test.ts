import { expect } from "vitest";
import { test } from "./fixture.ts";
import {
  accessibilityViolations,
  conversation,
  distanceFromEnd,
  eventually,
  expand,
  meter,
  textOf,
} from "./page-parts.ts";
import { writeSession } from "./session-on-disk.ts";

test("it opens at the end and follows it, until the reader scrolls away", async ({ start, home }) => {
  const session = writeSession(home, "A long talk");
  const addTurn = (number: number) =>
    session.turn(
      `Question ${number}`,
      `${"A paragraph.\n\n".repeat(number % 7)}Answer ${number}.`,
      20_000 + number * 100,
    );
  for (let number = 1; number <= 400; number++) addTurn(number);
  const { page } = await start();

  await textOf(conversation(page)).toContain("Answer 400.");
  await eventually(() => distanceFromEnd(page)).toBeLessThan(2);
  expect(await page.locator("[data-index]").count()).toBeLessThan(50);

  await page.setViewportSize({ width: 720, height: 500 });
  await eventually(() => distanceFromEnd(page)).toBeLessThan(2);
  addTurn(405);
  await textOf(conversation(page)).toContain("Answer 405.");
  await eventually(() => distanceFromEnd(page)).toBeLessThan(2);

  await conversation(page).press("Home");
  await textOf(conversation(page)).toContain("A long talk");
  addTurn(600);
  await textOf(meter(page)).toContain("80K");
  await textOf(conversation(page)).toContain("A long talk");
});

test("a tool shows its cost, and its output on demand", async ({ start, home }) => {
  writeSession(home, "Fix the checkout").run("npm test", "FAIL totals\n".repeat(2000), 40_000);
  const { page } = await start();
  const tool = page.getByRole("button", { name: /npm test/ });
  await textOf(tool).toMatch(/^Bash npm test ~?\d+\.\dK$/);
  await textOf(conversation(page)).not.toContain("FAIL totals");

  await tool.click();
  await textOf(conversation(page)).toContain("FAIL totals");
  expect(await accessibilityViolations(page)).toEqual([]);
});

test("transcript text stays text", async ({ start, home }) => {
  // Every address is relative, so that a page that did load one would ask only its own server.
  const markup = '<img src="/planted.png"><script src="/planted.js"></script>';
  const hostile = `${markup} \u001b[31mred\u001b[0m`;
  const session = writeSession(home, hostile);
  session.run(hostile, hostile, 21_000);
  session.turn("Go on", `**Bold** ${hostile} ![chart](/planted.svg) [run](javascript:void(0))`, 22_000);
  const requested: string[] = [];
  const { page } = await start({
    prepare: async (blank) => blank.on("request", (request) => requested.push(request.url())),
  });

  await page.getByRole("button", { name: /^Bash/ }).click();
  await textOf(conversation(page)).toContain(`Output ${markup} red`);
  await textOf(conversation(page)).toContain(`Bold ${markup} red [image: chart] run`);
  await meter(page).click();
  for (const label of ["Conversation", "Tool output"]) await expand(page, label);

  expect(await page.locator("body").locator("img, script, a").count()).toBe(0);
  expect(await page.locator("body").textContent()).not.toContain("[31m");
  expect(requested.filter((address) => address.includes("planted"))).toEqual([]);
});

test("an answer nested too deeply for Markdown does not take the page down", async ({ start, home }) => {
  writeSession(home, "Nest").turn("Deeper", `${">".repeat(3000)} bottom`, 22_000);
  const { page } = await start();
  await textOf(conversation(page)).toMatch(/Deeper .*bottom/);
});
