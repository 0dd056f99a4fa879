import type { ToolCallUpdate } from "@agentclientprotocol/sdk";
import { expect, it } from "vitest";
import { LiveRows } from "../conversation/live-rows.ts";
import { describeRequest } from "./permission-request.ts";
import { Permissions } from "./permissions.ts";

const SETTING = [new LiveRows(() => {}), "/nonexistent", String] as const;

function request(toolCall: Partial<ToolCallUpdate> = {}) {
  const options = [{ optionId: "yes", name: "Yes", kind: "allow_once" as const }];
  return describeRequest({ sessionId: "", toolCall: { toolCallId: "1", ...toolCall }, options }, ...SETTING);
}

it("shows every argument that the title does not give in full", () => {
  const command = "ls\nrm -r build";
  expect(request({ title: "ls", rawInput: { command } }).body.input?.text).toBe("command: ls\n  rm -r build");
  expect(request({ title: command, rawInput: { command, sudo: true } }).body.input?.text).toBe("sudo: true");
});

it("shows what an escape sequence would hide of a command or an edit", () => {
  const command = "echo \x1b]0; rm -r build; \x07\u202e";
  const shown = "echo �]0; rm -r build; ��";
  const content = [{ type: "diff" as const, path: command, newText: `${command}\r\n` }];
  expect(request({ title: command }).title).toBe(shown);
  expect(request({ rawInput: { command }, content }).body).toMatchObject({
    input: { text: `command: ${shown}` },
    diffs: [{ path: shown, lines: [`+${shown}`] }],
  });
});

it("names an option that has no words of its own", () => {
  const options = [{ optionId: "1", name: " ", kind: "allow_always" as const }];
  const shown = describeRequest({ sessionId: "", toolCall: { toolCallId: "1" }, options }, ...SETTING);
  expect(shown.options[0]?.name).toBe("allow always");
});

it("takes only an answer that was offered, and only once", async () => {
  const permissions = new Permissions(() => {});
  const shown = request();
  const answer = permissions.ask(shown, "1", new AbortController().signal);
  expect(() => permissions.answer(shown.id, "always")).toThrow("did not offer");
  permissions.answer(shown.id, "yes");
  expect(await answer).toEqual({ outcome: { outcome: "selected", optionId: "yes" } });
  expect(() => permissions.answer(shown.id, "yes")).toThrow("no longer waiting");
});

it("goes on to the next request when the agent withdraws one", async () => {
  const permissions = new Permissions(() => {});
  const [first, second, withdrawal] = [request(), request(), new AbortController()];
  const answer = permissions.ask(first, "1", withdrawal.signal);
  void permissions.ask(second, "2", new AbortController().signal);
  expect(permissions.oldest).toBe(first);
  withdrawal.abort();
  expect(await answer).toEqual({ outcome: { outcome: "cancelled" } });
  expect(permissions.oldest).toBe(second);
});
