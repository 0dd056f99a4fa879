import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { formatExactTokens } from "@brimful/core";
import { type Browser, chromium, type Page } from "playwright-core";
import { findChromium } from "../../browser/find-chromium.ts";
import { environmentFor, type Launched, launchInChromium } from "../../browser/launch.ts";
import { claudeSession, MB, projectFolder, writeHistory, writeSession } from "./inputs.ts";
import { quantile, type Result, timed } from "./results.ts";

const METER = 'button[aria-label^="Context usage"]';
const POPOVER = '[role="dialog"]';

/**
 * Runs in the page. `paintedWith` gives the wall-clock time of the frame after an element first holds a
 * text, and `lastPress` that of the latest press of the mouse button.
 */
const PROBES = `
  window.longTasks = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((task) => task.duration)))
    .observe({ type: "longtask" });
  addEventListener("pointerdown", () => (window.lastPress = Date.now()), true);
  window.paintedWith = (selector, text) => new Promise((resolve) => {
    const check = () => {
      const element = document.querySelector(selector);
      if (!element || !(element.textContent + element.ariaLabel).includes(text)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
    };
    const observer = new MutationObserver(check);
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
    check();
  });`;

/** The time from an action until the text is painted. The action returns when it began. */
async function until(page: Page, selector: string, text: string, act: () => Promise<number> | number) {
  await page.evaluate(
    `void (window.painted = paintedWith(${JSON.stringify(selector)}, ${JSON.stringify(text)}))`,
  );
  const began = await act();
  return (await page.evaluate<number>("painted")) - began;
}

const clicking = (page: Page, selector: string) => async () => {
  await page.locator(selector).first().click();
  return page.evaluate<number>("lastPress");
};

/** The browser reports only tasks of 50 ms or more. */
async function longestTask(page: Page, work: string, act: () => Promise<void>): Promise<Result> {
  await page.evaluate("longTasks.length = 0");
  await act();
  const longest = await page.evaluate<number>("Math.max(0, ...longTasks)");
  return longest === 0
    ? { work, figure: "under 50 ms", target: "50 ms", isMet: true }
    : timed(work, longest, 50);
}

async function withApp(home: string, use: (app: Launched) => Promise<Result[]>): Promise<Result[]> {
  const executablePath = findChromium();
  if (!executablePath) return [{ work: "the app", figure: "no Chromium" }];
  const browser: Browser = await chromium.launch({ executablePath, env: environmentFor(home) });
  const app = await launchInChromium(browser, { home, cwd: home, file: null });
  try {
    await app.page.addInitScript(PROBES);
    await app.page.goto(app.address ?? "");
    await app.page.locator(METER).waitFor();
    return await use(app);
  } finally {
    await app.close();
    await browser.close();
  }
}

/** A session with a title and a total that no other has. */
function writeTitled(home: string, title: string, bytes: number, total: number) {
  const path = join(projectFolder(home), `${title}.jsonl`);
  const { session } = writeSession(path, bytes, claudeSession);
  appendFileSync(
    path,
    session.user("Go on.").assistant({ input: total, output: 0, text: "Ok." }).title(title).take(),
  );
  return { path, session, title, total };
}

async function measureSession(page: Page, written: ReturnType<typeof writeTitled>): Promise<Result[]> {
  const { path, session, title, total } = written;
  const selecting = await until(page, METER, `${total / 1000}K`, clicking(page, `nav >> text="${title}"`));
  await page.getByRole("region", { name: "Conversation" }).getByText("Go on.").waitFor();
  const openings: number[] = [];
  for (let round = 0; round < 9; round++) {
    if (round > 0) await page.keyboard.press("Escape");
    await sleep(200);
    openings.push(await until(page, POPOVER, "Conversation", clicking(page, METER)));
  }
  const appends: number[] = [];
  const streaming = await longestTask(page, `longest task while it grows, ${title}`, async () => {
    for (let input = total + 10; appends.length < 60; input += 10) {
      const line = session.user("More.").assistant({ input, output: 0, text: "Ok." }).take();
      const append = () => {
        const began = Date.now();
        appendFileSync(path, line);
        return began;
      };
      appends.push(await until(page, POPOVER, formatExactTokens(input), append));
      await sleep(100);
    }
  });
  await page.keyboard.press("Escape");
  await page.getByRole("region", { name: "Conversation" }).hover();
  const scrolling = await longestTask(page, `longest task while scrolling, ${title}`, async () => {
    for (let turn = 0; turn < 60; turn++) await page.mouse.wheel(0, -400).then(() => sleep(30));
  });
  return [
    timed(`selecting a session → its meter, ${title}`, selecting, 150),
    timed(`click → popover painted, ${title}`, quantile(openings, 0.5), 50),
    timed(`a line appended → the popover, p95, ${title}`, quantile(appends, 0.95), 100),
    streaming,
    scrolling,
  ];
}

export function measureApp(home: string): Promise<Result[]> {
  const sessions = [
    writeTitled(home, "100 MB", 100 * MB, 141_000),
    writeTitled(home, "2 MB", 2 * MB, 132_000),
  ];
  writeTitled(home, "Newest", 10_000, 23_000);
  return withApp(home, async ({ page }) => {
    const results: Result[] = [];
    for (const session of sessions.reverse()) results.push(...(await measureSession(page, session)));
    return results;
  });
}

const IDLE_MS = 30_000;

/** Linux counts a process's time in hundredths of a second. */
function processorMs(pid: number): number {
  const [user, system] =
    readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ").slice(11, 13) ?? [];
  return (Number(user) + Number(system)) * 10;
}

export function measureIdle(home: string): Promise<Result[]> {
  if (process.platform !== "linux")
    return Promise.resolve([{ work: "idle", figure: "measured on Linux only" }]);
  writeHistory(home, 5000, 60_000);
  return withApp(home, async ({ page, agentProcessId }) => {
    const pid = await agentProcessId();
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Performance.enable");
    const busyMs = async () => {
      const { metrics } = await devtools.send("Performance.getMetrics");
      return processorMs(pid) + 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? 0);
    };
    await sleep(IDLE_MS);
    const before = await busyMs();
    await sleep(IDLE_MS);
    const share = (100 * ((await busyMs()) - before)) / IDLE_MS;
    const work = "idle, 5,000 sessions: agent process and page";
    return [{ work, figure: `${share.toFixed(2)}% of a core`, target: "0.5%", isMet: share < 0.5 }];
  });
}
