import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { startCountServer } from "../count-server/server.ts";
import { test } from "./fixture.ts";
import {
  accessibilityViolations,
  conversation,
  eventually,
  meter,
  tab,
  textOf,
  title,
} from "./page-parts.ts";
import { writeSession } from "./session-on-disk.ts";

async function countServer() {
  const server = await startCountServer();
  onTestFinished(() => server.close());
  return server;
}

function writeSettings(home: string, text: string): string {
  const path = join(home, "brimful", "settings.json");
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

const COUNTING_ON = JSON.stringify({ version: 1, countWith: "anthropic" });

const setting = (page: Page) => page.getByRole("button", { name: /^Token counting/ });
const badge = (page: Page) => page.getByTitle(/uploaded/);

test("nothing is uploaded until the host has been named and accepted, and then only the open session", async ({
  start,
  home,
}) => {
  const server = await countServer();
  writeSession(home, "A private matter", { minutesAgo: 5 });
  writeSession(home, "Fix the checkout");
  const { page } = await start({ env: server.env });
  await tab(page, "Context").click();
  await textOf(setting(page)).toBe("estimated");

  await setting(page).click();
  await page.getByLabel("Anthropic's token-count API").check();
  await textOf(page.getByRole("dialog")).toContain(`conversation to ${server.host}.`);
  expect(await accessibilityViolations(page)).toEqual([]);
  expect(server.paths).toEqual([]);

  await page.getByRole("button", { name: "Upload and count" }).click();
  await textOf(setting(page)).toBe("token-count API");
  await textOf(page.getByRole("status")).toContain(`Counted by ${server.host}`);
  expect(JSON.stringify(server.requests)).toContain("Fix the checkout");
  expect(JSON.stringify(server.requests)).not.toContain("A private matter");

  await setting(page).click();
  await page.getByLabel("Estimate on this machine").check();
  await page.getByRole("button", { name: "Stop uploading" }).click();
  await textOf(setting(page)).toBe("estimated");
  await eventually(() => badge(page).count()).toBe(0);
});

test("the header shows that a first count is under way", async ({ start, home }) => {
  const server = await countServer();
  server.fail = () => "hang";
  writeSettings(home, COUNTING_ON);
  writeSession(home, "Fix the checkout");
  const { page } = await start({ env: server.env });
  await textOf(badge(page)).toBe("Counting…");
  await tab(page, "Context").click();
  await textOf(setting(page)).toBe("estimated, counting…");
  expect(await accessibilityViolations(page)).toEqual([]);
});

test("trying again sends nothing while a rate limit lasts", async ({ start, home }) => {
  const server = await countServer();
  server.fail = () => ({ status: 429, headers: { "retry-after": "300" } });
  writeSettings(home, COUNTING_ON);
  const session = writeSession(home, "Fix the checkout");
  const { page } = await start({ env: server.env });
  await textOf(badge(page)).toBe("Counting failed");

  server.fail = () => null;
  await tab(page, "Context").click();
  await page.getByRole("button", { name: "Try again" }).click();
  // Trying again writes the settings, and has been answered once the lock is gone.
  const folder = join(home, "brimful");
  await eventually(async () => readFileSync(join(folder, "settings.json"), "utf8")).not.toBe(COUNTING_ON);
  await eventually(async () => readdirSync(folder)).not.toContain("settings.json.lock");
  session.turn("Go on", "Done.", 30_000);
  await textOf(meter(page)).toBe("30K / ~200K");
  await textOf(page.getByRole("status")).toContain("nothing is sent to it before");
  expect(server.paths).toHaveLength(1);
});

test("the sample is never counted", async ({ start, home }) => {
  const server = await countServer();
  writeSettings(home, COUNTING_ON);
  const { page } = await start({ env: server.env });
  await tab(page, "Context").click();
  await textOf(setting(page)).toBe("estimated");

  writeSession(home, "A real session");
  await page.getByRole("option", { name: /A real session/ }).click();
  await textOf(setting(page)).toBe("token-count API");
  expect(JSON.stringify(server.requests)).not.toMatch(/checkout|coding agent/);
});

test("the meter waits for a growing session's count, and shows no estimate meanwhile", async ({
  start,
  home,
}) => {
  const server = await countServer();
  writeSettings(home, COUNTING_ON);
  const session = writeSession(home, "Fix the checkout");
  const { page } = await start({ env: server.env });
  await tab(page, "Context").click();
  await textOf(setting(page)).toBe("token-count API");
  session.turn("Go on", "Done.", 30_000);
  await textOf(meter(page)).toBe("30K / ~200K");
  await textOf(badge(page)).toBe("Counting is on");

  server.fail = () => "hang";
  session.turn("And the rest", "All done.", 50_000);
  await tab(page, "Conversation").click();
  await textOf(conversation(page)).toContain("All done.");
  await textOf(badge(page)).toBe("Counting…");
  await tab(page, "Context").click();
  await textOf(setting(page)).toBe("token-count API");
  await textOf(meter(page)).toBe("30K / ~200K");
});

test("after a failure it stays with estimates and gives the reason, until the user tries again", async ({
  start,
  home,
}) => {
  const server = await countServer();
  server.fail = () => ({ status: 401 });
  writeSettings(home, COUNTING_ON);
  const session = writeSession(home, "Fix the checkout");
  const { page } = await start({ env: server.env });
  await tab(page, "Context").click();
  await textOf(page.getByRole("status")).toMatch(/token-count API could not be used: .*401/);
  expect(await accessibilityViolations(page)).toEqual([]);

  server.fail = () => null;
  const asked = server.paths.length;
  session.turn("Go on", "Done.", 30_000);
  await textOf(meter(page)).toBe("30K / ~200K");
  await textOf(setting(page)).toBe("estimated");
  expect(server.paths).toHaveLength(asked);

  await page.getByRole("button", { name: "Try again" }).click();
  await textOf(setting(page)).toBe("token-count API");
});

test("a damaged settings file is named, and is not overwritten", async ({ start, home }) => {
  const path = writeSettings(home, "{ not JSON");
  writeSession(home, "Fix the checkout");
  const { page } = await start();
  await textOf(title(page)).toBe("Fix the checkout");
  await textOf(page.getByRole("status")).toContain(`${path} is ignored until it is fixed`);
  expect(await accessibilityViolations(page)).toEqual([]);

  await meter(page).click();
  await page.getByRole("button", { name: "1M", exact: true }).click();
  await textOf(page.getByRole("alert")).toContain("The window was not changed");
  expect(readFileSync(path, "utf8")).toBe("{ not JSON");

  writeSettings(home, '{"version":1}');
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await eventually(() => page.getByRole("status").count()).toBe(0);
});
