import { expect, it } from "vitest";
import { parseWindow } from "./parse-window.ts";

it.each([
  [272_000, ["272000", "272,000", "272.000", "272 000", "272'000", " 272 k", "0.272M", "0,272m"]],
  [1_500_000, ["1,5M", "1.5M", "1,500M", "1500k", "1.500.000"]],
  [1_000_000, ["1.000.000", "1,000,000", "1_000_000", "1M"]],
  [262_144, ["262.144K", "262,144"]],
])("reads %d however it is written", (tokens, texts) => {
  expect(texts.map(parseWindow)).toEqual(texts.map(() => ({ tokens })));
});

it("names both readings of an ambiguous value", () => {
  expect(parseWindow("1,500K")).toEqual({ problem: expect.stringContaining("1,500 or 1,500,000") });
});

it.each(["", "999", "-200k", "lots", "1e6", "1,5", "2000,5", "1.000,000", "20,00,0", "9".repeat(30)])(
  "refuses %j",
  (text) => {
    expect(parseWindow(text)).toHaveProperty("problem");
  },
);
