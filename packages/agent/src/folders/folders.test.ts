import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { completeCd, type FolderHost, type Move, runCd, runPwd } from "./index.ts";

const home = homedir();
const at = (path: string) => join(home, path);

beforeAll(() => {
  for (const folder of ["shop/src", "shop/spec", "my docs", "a --b"])
    mkdirSync(at(folder), { recursive: true });
  writeFileSync(at("shop/setup.txt"), "");
  symlinkSync(at("my docs"), at("link"), "junction");
});

async function cd(argument: string, overrides: Partial<FolderHost> = {}) {
  const moves: Move[] = [];
  const notice = await runCd(argument, {
    cwd: at("shop"),
    home,
    canFork: true,
    waitForIdle: async () => {},
    savedSession: () => "current",
    newestSession: async (folder) => (folder === at("my docs") ? "newest" : null),
    open: async (move) => moves.push(move) > 0,
    ...overrides,
  });
  return { ...notice, moves };
}

test.each(["../my docs", '"../my docs"', "'~/my docs'", "~/my\\ docs", "~/link", at("my docs")])(
  "/cd %s resumes that folder's newest session",
  async (path) => {
    expect((await cd(path)).moves).toEqual([{ kind: "resume", folder: at("my docs"), session: "newest" }]);
  },
);

test.each([
  ["src", { kind: "new", folder: at("shop/src"), parent: null }],
  ["~", { kind: "new", folder: home, parent: null }],
  ['"~/a --b"', { kind: "new", folder: at("a --b"), parent: null }],
  ["~/my docs --new", { kind: "new", folder: at("my docs"), parent: "current" }],
  [". --NEW", { kind: "new", folder: at("shop"), parent: "current" }],
  ['--fork "../my docs"', { kind: "fork", folder: at("my docs"), source: "current" }],
])("/cd %s picks its move", async (argument, move) => {
  expect(await cd(argument)).toMatchObject({ level: "info", moves: [move] });
});

test.each([
  ["missing", {}, "does not exist"],
  ["setup.txt", {}, "is not a folder"],
  ["src --new --fork", {}, "Choose one"],
  ["src --force", {}, "Unknown option --force"],
  ['"src', {}, "not closed"],
  ["--new", {}, "Name a folder"],
  ["src --fork", { savedSession: () => null }, "needs a saved session"],
  ["src --fork", { canFork: false }, "cannot fork"],
  ["src", { open: () => Promise.reject(new Error("disk \x1b[31mfull")) }, ": disk full"],
])("/cd %s is refused with a reason", async (argument, overrides, reason) => {
  expect(await cd(argument, overrides)).toEqual({
    level: "error",
    text: expect.stringContaining(reason),
    moves: [],
  });
});

test("/cd alone, or to where it already is, moves nowhere", async () => {
  expect(await cd("")).toMatchObject({ text: expect.stringContaining(`${at("shop")}\n/cd PATH`), moves: [] });
  expect(await cd("../shop")).toMatchObject({ text: expect.stringContaining("Already in"), moves: [] });
});

test("a move looks at the session only once the turn has ended", async () => {
  let saved: string | null = null;
  const waitForIdle = async () => {
    await new Promise(setImmediate);
    saved = "written by the turn";
  };
  const { moves } = await cd("src --fork", { waitForIdle, savedSession: () => saved });
  expect(moves).toMatchObject([{ source: "written by the turn" }]);
});

test("a move that is called off says so", async () => {
  expect((await cd("src", { open: async () => false })).text).toContain("was cancelled");
});

test("folders and flags complete, and files do not", () => {
  const values = (typed: string) => completeCd(typed, { cwd: at("shop"), home }).map(({ value }) => value);
  expect(values("s").sort()).toEqual(["spec/", "src/"]);
  expect(values("--new ~/my")).toEqual(["--new ~/my docs/"]);
  expect(values("src --f")).toEqual(["src --fork"]);
  expect([...values("src"), ...values("src --fork"), ...values("missing/s")]).toEqual([]);
});

test("/pwd gives the folder and the session file, without escapes", () => {
  expect(runPwd("/a\x1b[2J", "/b.jsonl").text).toBe("Folder:  /a\nSession: /b.jsonl");
  expect(runPwd("/a", null).text).toContain("not saved");
});
