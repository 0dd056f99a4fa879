import { expect, it } from "vitest";
import { parseWindow } from "./parse-window.ts";

it("reads a window however it is written", () => {
  expect(["272000", "272,000", " 272 k", "0.272M"].map(parseWindow)).toEqual(Array(4).fill(272_000));
});

it.each(["", "999", "-200k", "lots", "1e6", "9".repeat(30)])("refuses %j", (text) => {
  expect(parseWindow(text)).toBeNull();
});
