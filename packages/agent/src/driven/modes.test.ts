import { expect, it } from "vitest";
import { carriedFrom } from "./carry.ts";
import { Choices } from "./choices.ts";
import { DrivenSession } from "./driven-session.ts";
import { type ModeSources, modeToStartIn } from "./modes.ts";
import { restoreChoices } from "./restore-choices.ts";

const ORDER = { strictestFirst: ["plan", "ask", "edit", "auto"], strict: "ask" };
const NEW: ModeSources = { opening: "auto", own: null, isUnknown: false, carried: null };
const from = (mode: string, isDefaultMode = false) => ({ mode, others: {}, isDefaultMode });

it.each<[string, Partial<ModeSources>, string | null]>([
  ["a new session is left to the agent", {}, null],
  ["a session gets its own mode back, even a looser one", { own: "auto", opening: "ask" }, "auto"],
  ["a chosen mode is carried past a folder's default", { carried: from("edit"), opening: "ask" }, "edit"],
  ["a default mode is not", { carried: from("auto", true), opening: "ask" }, "ask"],
  ["a carried mode tightens a resumed session", { carried: from("ask"), own: "auto" }, "ask"],
  ["a carried mode never loosens one", { carried: from("auto"), own: "edit" }, "edit"],
  ["an unknown mode gives the strict one", { isUnknown: true, own: "auto", carried: from("edit") }, "ask"],
  ["any sign of a still stricter mode is followed", { isUnknown: true, opening: "plan" }, "plan"],
  ["modes that cannot be compared give the strict one", { carried: from("auto"), own: "profile" }, "ask"],
])("%s", (_name, sources, mode) => {
  expect(modeToStartIn({ ...NEW, ...sources }, ORDER)).toBe(mode);
});

it("takes the latest choice for an agent whose modes have no known order", () => {
  expect(modeToStartIn({ ...NEW, own: "a", carried: from("b"), isUnknown: true }, undefined)).toBe("b");
});

it("does not let such an agent's default override a session's own mode", () => {
  expect(modeToStartIn({ ...NEW, own: "a", carried: from("b", true) }, undefined)).toBe("a");
});

it("carries on the limit that a stopped session was still to take", () => {
  const stopped = {
    driver: { isRunning: false, defaultMode: "auto" },
    agent: { preset: { modes: ORDER } },
    kept: { last: from("auto"), carried: from("ask") },
  };
  expect(carriedFrom(stopped)).toMatchObject({ mode: "ask", isDefaultMode: false });
});

it.each([
  [
    "a resumed session keeps its other settings",
    { mode: null, others: { model: "a", style: "plan" } },
    "plan",
  ],
  ["a new session takes them over", null, "act"],
])("%s, and takes the model", async (_name, own, style) => {
  const choices = new Choices();
  const select = (id: string, ...values: string[]) => {
    const options = values.map((value) => ({ value, name: value }));
    return { type: "select", id, name: id, category: id, currentValue: values[0], options };
  };
  const configOptions = [select("model", "a", "b"), select("style", "other", "plan", "act")];
  async function request(_method, { configId, value }) {
    configOptions.find(({ id }) => id === configId).currentValue = value;
    return { configOptions };
  }
  choices.readOpening({ configOptions });
  const carried = { mode: null, others: { model: "b", style: "act" }, isDefaultMode: false };
  await restoreChoices({ name: "Agent" }, choices, { requests: { request } }, { own, carried });
  expect(choices.chosen.others).toEqual({ model: "b", style });
});

it("takes no choice that a move under way would leave behind", async () => {
  const moving = { move: { isOpening: true }, driver: { choose: async () => {} } };
  await expect(DrivenSession.prototype.choose.call(moving, "mode", "ask")).rejects.toThrow("is moving");
});
