import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { type StoredSession, sessionInFile } from "@brimful/transcripts";
import { expect, test } from "vitest";
import { ClaudeBuilder, prose, temporaryFolder } from "../testing/index.ts";
import { listKnown } from "./listing.ts";
import { updateDigest } from "./update-digest.ts";

const NAME = ".claude/projects/shop/a.jsonl";

function sessionOf(turns: number) {
  const builder = new ClaudeBuilder({ id: "a" });
  const grow = (input: number) =>
    builder
      .user("Go on")
      .assistant({ input, output: 0, text: `PRIVATE ${prose(40)}` })
      .take();
  const text = Array.from({ length: turns }, (_, turn) => grow(20_000 + turn * 100)).join("");
  const env = { HOME: temporaryFolder({ [NAME]: text }) };
  const file = join(env.HOME, NAME);
  const index = join(env.HOME, process.platform === "darwin" ? "Library/Caches" : ".cache", "brimful/index");
  const entries = () =>
    readdirSync(index)
      .map((name) => join(index, name))
      .filter((path) => statSync(path).isFile());

  /** The total, and how many records it took. */
  async function update() {
    const stored = sessionInFile(file);
    let records = 0;
    const open: StoredSession["agent"]["store"]["open"] = (...given) => {
      const opened = stored.agent.store.open(...given);
      const unread = opened.unread.bind(opened);
      return Object.assign(opened, {
        *unread() {
          for (const record of unread()) {
            records++;
            yield record;
          }
        },
      });
    };
    const agent = { ...stored.agent, store: { ...stored.agent.store, open } };
    const digest = await updateDigest({ ...stored, agent }, env);
    return { total: digest?.usedTokens, records };
  }
  return { env, file, index, entries, update, grow };
}

test("a session is read once, and then only from its last response on", async () => {
  const { file, update, grow } = sessionOf(200);
  expect(await update()).toEqual({ total: 39_900, records: 400 });
  expect(await update()).toEqual({ total: 39_900, records: 0 });
  appendFileSync(file, grow(41_000));
  expect(await update()).toEqual({ total: 41_000, records: 3 });
});

test("a file that was rewritten, even to a greater length, is read from its start", async () => {
  const { file, update } = sessionOf(2);
  await update();
  const other = new ClaudeBuilder({ id: "a" })
    .user(prose(9000))
    .assistant({ input: 70_000, output: 0, text: "Ok" });
  writeFileSync(file, other.text());
  expect(await update()).toEqual({ total: 70_000, records: 2 });
});

test.each([
  ["empty", () => ""],
  ["cut short", (text: string) => text.slice(0, -9)],
  ["changed by one digit", (text: string) => text.replaceAll("20100", "90100")],
])("an entry that is %s is made again", async (_, damage) => {
  const { entries, update } = sessionOf(2);
  await update();
  for (const entry of entries()) writeFileSync(entry, damage(readFileSync(entry, "utf8")));
  expect(await update()).toEqual({ total: 20_100, records: 4 });
  expect(await update()).toEqual({ total: 20_100, records: 0 });
});

test("an index that cannot be written changes no figure", async () => {
  const { env, update } = sessionOf(2);
  for (const name of [".cache", "Library"]) writeFileSync(join(env.HOME, name), "");
  for (const _ of [1, 2]) expect(await update()).toEqual({ total: 20_100, records: 4 });
});

test.skipIf(process.platform === "win32")("only its owner can read it, and it holds no answer", async () => {
  const { index, entries, update } = sessionOf(2);
  await update();
  expect([index, ...entries()].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  expect(readFileSync(entries()[0], "utf8")).not.toContain("PRIVATE");
});

test.each([
  ["deleted", rmSync],
  ["emptied", (file: string) => writeFileSync(file, "")],
])("the entry of a session that was %s goes with the next listing", async (_, remove) => {
  const { env, file, entries, update } = sessionOf(2);
  await update();
  const [entry] = entries();
  listKnown({ env, cwd: env.HOME });
  expect(existsSync(entry)).toBe(true);
  remove(file);
  listKnown({ env, cwd: env.HOME });
  expect(existsSync(entry)).toBe(false);
});

test("a session that has a name keeps no prompt in the index", async () => {
  const { file, entries, update } = sessionOf(2);
  appendFileSync(file, `${JSON.stringify({ type: "custom-title", customTitle: "Named" })}\n`);
  await update();
  expect(readFileSync(entries()[0], "utf8")).not.toContain("Go on");
});
