import { once } from "node:events";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { execaNode } from "execa";
import { describe, expect, onTestFinished, vi } from "vitest";
import { BRIMFUL } from "../built.ts";
import { test } from "./fixture.ts";
import { environmentFor } from "./launch.ts";
import { eventually, textOf, title } from "./page-parts.ts";
import { writeSession } from "./session-on-disk.ts";

/** Runs `brimful --browser` with a stand-in for the desktop's opener, and gives that one's arguments. */
async function openWithStandIn(home: string) {
  const record = join(home, "arguments");
  const script = `#!/bin/sh\necho "$@" > "${record}.part" && mv "${record}.part" "${record}"\n`;
  writeFileSync(join(home, "xdg-open"), script, { mode: 0o755 });
  const env = { ...environmentFor(home), PATH: `${home}${delimiter}${process.env.PATH}`, TMPDIR: home };
  const command = execaNode(BRIMFUL, ["--browser"], { cwd: home, env, extendEnv: false, reject: false });
  onTestFinished(async () => {
    command.kill();
    await command;
  });
  const [address] = await once(createInterface(command.stdout), "line");
  const opened = await vi.waitFor(() => readFileSync(record, "utf8").trim(), 30_000);
  return { command, opened, code: String(address).split("=")[1] as string };
}

describe.runIf(process.platform === "linux")("opening a browser", () => {
  test("goes through a private file, which signs in and is then removed", async ({ browser, home, skip }) => {
    if (!browser) return skip("It needs Chromium.");
    writeSession(home, "Fix the checkout");
    const { opened, code } = await openWithStandIn(home);
    expect(code).toHaveLength(43);
    expect(opened).not.toContain(code);
    expect([dirname(opened), opened].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);

    const page = await browser.newPage();
    await page.goto(pathToFileURL(opened).href, { waitUntil: "commit" });
    await textOf(title(page)).toBe("Fix the checkout");
    await eventually(async () => existsSync(dirname(opened))).toBe(false);
    await page.close();
  });

  test.for(["SIGINT", "SIGHUP"] as const)(
    "leaves no unused file behind after %s",
    async (signal, { home }) => {
      const { command, opened } = await openWithStandIn(home);
      expect(existsSync(opened)).toBe(true);
      command.kill(signal);
      await command;
      expect(existsSync(dirname(opened))).toBe(false);
    },
  );
});
