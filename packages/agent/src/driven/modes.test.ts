import { expect, it } from "vitest";
import { type ModeSources, modeToStartIn } from "./modes.ts";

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
