import { mkdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "./fixture.ts";
import { conversation, eventually, meter, textOf, title } from "./page-parts.ts";
import { writeSession } from "./session-on-disk.ts";

test("an emptied transcript leaves no figures behind, and comes back when it is restored", async ({
  start,
  home,
}) => {
  const { file } = writeSession(home, "Fix the checkout");
  const whole = readFileSync(file);
  const { page } = await start();
  await textOf(conversation(page)).toContain("On it.");

  truncateSync(file);
  await textOf(page.getByRole("main")).toContain("This transcript cannot be read");
  await eventually(() => meter(page).count()).toBe(0);
  await textOf(page.getByRole("main")).not.toContain("claude-");
  await textOf(page.getByRole("navigation")).not.toContain("Fix the checkout");

  writeFileSync(file, whole);
  await textOf(meter(page)).toBe("20K / ~200K");
  await textOf(page.getByRole("navigation")).toContain("Fix the checkout");
});

test("a window that another copy of the app sets reaches the meter and the list", async ({ start, home }) => {
  writeSession(home, "Write the notes", { minutesAgo: 5 });
  writeSession(home, "Fix the checkout");
  const { page } = await start();
  await textOf(conversation(page)).toContain("On it.");

  const model = await page.getByTitle("Model").innerText();
  const folder = join(home, "brimful");
  mkdirSync(folder, { recursive: true });
  const settings = { version: 1, windows: { [`claude-code/${model}`]: 1_000_000 } };
  writeFileSync(join(folder, "settings.json"), JSON.stringify(settings));
  await textOf(meter(page)).toBe("20K / 1M");
  await textOf(page.getByRole("option", { name: /Write the notes/ })).toContain("2%");
  expect(await title(page).innerText()).toBe("Fix the checkout");
});

test("an agent's settings file that cannot be parsed is named until it is fixed", async ({ start, home }) => {
  const session = writeSession(home, "Fix the checkout");
  const path = join(home, ".claude", "settings.json");
  writeFileSync(path, '{"autoCompactEnabled": false,}');
  const { page } = await start();
  await textOf(page.getByRole("status")).toContain(`${path} cannot be parsed`);

  writeFileSync(path, '{"autoCompactEnabled": false}');
  session.turn("Go on", "Done.", 30_000);
  await eventually(() => page.getByRole("status").count()).toBe(0);
});
