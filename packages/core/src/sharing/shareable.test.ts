import { expect, test } from "vitest";
import { jsonText } from "../terminal/json-text.ts";
import { shareable } from "./shareable.ts";

const sharedSession = (session: object, home = "/home/ada") => shareable({ session }, home).session;

test.each([
  ["/home/ada", "/home/ada/shop", "~/shop"],
  ["/home/ada", "/home/ada", "~"],
  ["/home/ada", "/home/ada/src/github.com/lovelace/shop", "~/…/shop"],
  ["/home/ada", "/home/ada/tmp/pytest-of-ada", "~/…"],
  ["/home/ada", "/home/ada/../grace/shop", "…"],
  ["/home/ada", "/home/adam/shop", "…"],
  ["/home/ada", "/mnt/c/Users/grace/shop", "…"],
  ["/home/ada", "/tmp/pytest-of-grace/pytest-0", "…"],
  ["/home/ada", "/data/people/grace", "…"],
  ["/home/ada", "\\\\wsl.localhost\\Ubuntu\\home\\grace\\shop", "…"],
  ["/home/ada", "C:\\Users\\Grace Hopper\\shop", "…"],
  ["C:\\Users\\Ada Lovelace", "c:/users/ada lovelace/shop", "~/shop"],
  ["C:\\Users\\Ada Lovelace", "C:\\Users\\Ada Lovelace\\AdaLovelace", "~/…"],
  ["", "/home/ada/shop", "…"],
])("with the home directory %j, the folder %s is shared as %s", (home, cwd, shared) => {
  expect(sharedSession({ cwd }, home)).toEqual({ cwd: shared });
});

test.each([
  ["/home/ada/shop", "~/shop/src/cart.ts", "~/shop/src/cart.ts", "src/cart.ts"],
  ["/home/ada/shop", "~/shop/pytest-of-ada/0/a.txt", "~/shop/…/0/a.txt", "…/0/a.txt"],
  ["/home/ada/shop", "~/shop/https:/example.com/a.js?key=abc", "~/shop/…/example.com/…", "…/example.com/…"],
  ["/home/ada/shop", "~/.agent/-mnt-c-Users-grace-shop/notes.md", "~/…/notes.md", "~/…/notes.md"],
  ["/home/ada/shop", "/tmp/grace.log", "…", "…"],
  ["/home/ada/shop", "/home/grace/README.md", "…/README.md", "…/README.md"],
  ["/srv/grace/shop", "/srv/grace/shop/cart.ts", "…/cart.ts", "cart.ts"],
  ["/", "/home/grace/shop/cart.ts", "…/cart.ts", "…/cart.ts"],
  ["/var/mail", "/var/mail/grace", "…", "…"],
])("in %s, the file %s is shared as %s", (cwd, file, path, name) => {
  const files = [{ path: file, name: file }];
  expect(shareable({ files }, "/home/ada", cwd).files).toEqual([{ path, name }]);
});

test.each([
  ["claude-opus-4-8[1m]", "claude-opus-4-8[1m]"],
  ["anthropic/claude-sonnet-4.5", "anthropic/claude-sonnet-4.5"],
  ["ada/tuned:8b", "tuned:8b"],
  ["/home/grace/models/tuned.gguf", "tuned.gguf"],
  ["https://example.com/run?key=abc", "…"],
])("the model %s is shared as %s", (model, shared) => {
  expect(sharedSession({ model })).toEqual({ model: shared });
});

test("a field that has no rule is left out, at any depth", () => {
  const data = { usedTokens: 5, notes: "private", window: { tokens: 9, why: "private" }, constructor: 1 };
  expect(shareable(data)).toEqual({ usedTokens: 5, window: { tokens: 9 } });
});

test("direction controls are removed from what is shared, and escaped in any other JSON", () => {
  const session = { cwd: "/home/ada/a\u202eb", model: "big\u2066-1" };
  expect(sharedSession(session)).toEqual({ cwd: "~/ab", model: "big-1" });
  expect(jsonText(session)).toMatch(/^[\n -~]+$/);
  expect(JSON.parse(jsonText(session))).toEqual(session);
});
