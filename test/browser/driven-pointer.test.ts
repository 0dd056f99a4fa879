import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import { type Step, say } from "../relay/fake-script.ts";
import { button, converse, draftOf, permission, startDriven } from "./driven-parts.ts";
import { test } from "./fixture.ts";
import { composer, conversation, eventually, runCommand, textOf } from "./page-parts.ts";

const askFor = (title: string): Step => ({
  ask: "session/request_permission",
  params: {
    toolCall: { toolCallId: title, title },
    options: [{ optionId: "yes", name: "Allow", kind: "allow_once" }],
  },
});

/** The second half of a double click, however slow, on whatever the first half has brought up. */
async function clickAgain(control: Locator): Promise<void> {
  await control.click({ trial: true });
  await control.page().mouse.down({ clickCount: 2 });
  await control.page().mouse.up({ clickCount: 2 });
}

/** Clicks a button in the moment that it appears, as a click that was aimed at its predecessor would. */
function clickOnSight(page: Page, name: string): Promise<void> {
  return page.evaluate((wanted) => {
    const observer = new MutationObserver(() => {
      const found = [...document.querySelectorAll("button")].find(
        (each) => (each.ariaLabel ?? each.textContent) === wanted,
      );
      if (!found) return;
      observer.disconnect();
      found.click();
    });
    observer.observe(document.body, { subtree: true, childList: true, attributes: true });
  }, name);
}

test("a click that was meant for Stop does not send the draft", async ({ start, home }) => {
  const turns = [[say("Counting"), { untilCancelled: true } as const]];
  const { page, received } = await startDriven(start, home, { turns });
  await runCommand(page, "Count");
  await textOf(conversation(page)).toContain("Counting");
  await composer(page).fill("Half a thought");
  await clickOnSight(page, "Send");
  await button(page, "Stop").click();
  await clickAgain(button(page, "Send"));
  await draftOf(page).toBe("Half a thought");

  await composer(page).fill("A whole thought");
  await button(page, "Send").click();
  await textOf(conversation(page)).toContain("You said: A whole thought");
  expect(received("session/prompt")).toHaveLength(2);
});

test("a request is not answered by a click that was under way when it opened", async ({ start, home }) => {
  const { page } = await startDriven(start, home, { turns: [[askFor("ls"), askFor("rm -r build")]] });
  await clickOnSight(page, "Allow");
  await runCommand(page, "Tidy");
  await button(page, "Allow").click();
  await textOf(permission(page)).toContain("rm -r build");
  await clickAgain(button(page, "Allow"));
  await button(page, "Stop").click();
  await textOf(conversation(page)).toMatch(/"optionId":"yes".*"outcome":"cancelled"/);
});

test("the second half of a double click works no other button than the first", async ({ start, home }) => {
  const { page } = await startDriven(start, home);
  await converse(page, "Hello", "You said: Hello");
  await button(page, "Close").click();
  await clickAgain(button(page, "Close anyway"));
  await button(page, "Cancel").click();
  await converse(page, "Still there?", "You said: Still there?");
});

test("the view keeps to the end when a request opens while it scrolls", async ({ start, home }) => {
  const lines = Array.from({ length: 80 }, (_, index) => `Line ${index}`).join("\n\n");
  const turns = [[say(lines), { untilFile: join(home, "go") }, askFor("ls\n".repeat(20))]];
  const { page } = await startDriven(start, home, { turns });
  const distanceToEnd = () =>
    eventually(() =>
      conversation(page).evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight),
    );
  const distanceToTop = () => eventually(() => conversation(page).evaluate((box) => box.scrollTop));
  await runCommand(page, "Go");
  await textOf(conversation(page)).toContain("Line 79");
  await distanceToEnd().toBeLessThan(2);
  // The virtualiser retries its own last scroll until the user has scrolled, which would hide the fault.
  await conversation(page).press("Home");
  await distanceToTop().toBe(0);
  await conversation(page).press("End");
  await distanceToEnd().toBeLessThan(2);
  // A browser reports a scroll at the next frame, by when the request may have shrunk the box.
  await conversation(page).evaluate(async (box) => {
    for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
    const observer = new MutationObserver(() => box.dispatchEvent(new Event("scroll")));
    observer.observe(document.body, { subtree: true, childList: true });
  });
  writeFileSync(join(home, "go"), "");
  await permission(page).waitFor();
  await distanceToEnd().toBeLessThan(2);

  await conversation(page).press("Home");
  await distanceToTop().toBe(0);
  await button(page, "Allow").click();
  await button(page, "Send").waitFor();
  expect(await conversation(page).evaluate((box) => box.scrollTop)).toBe(0);
});
