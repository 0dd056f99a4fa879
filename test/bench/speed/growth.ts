// Work that could grow faster than its input, at two sizes. A ratio near the sizes' own is linear.
import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ClaudeBuilder, CodexBuilder } from "@brimful/transcripts/testing";
import { brimful, type Command, race } from "./race.ts";
import { compared, type Result } from "./results.ts";

function listingOfForks(home: string, forks: number): Command {
  const codexHome = join(home, `codex-${forks}`);
  const save = (day: number, id: string, meta: Record<string, unknown> = {}) => {
    const folder = join(codexHome, "sessions", "2026", String(10 + (day % 3)), String(10 + (day % 19)));
    const session = new CodexBuilder({ id, meta }).user("Go on.").assistant({ input: 9000, text: "Ok." });
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `rollout-2026-01-01T09-00-00-${id}.jsonl`), session.text());
  };
  for (let number = 0; number < forks; number++) {
    const parent = randomUUID();
    save(number, parent);
    save(number + 1, randomUUID(), { history_base: { thread_id: parent, end_ordinal_exclusive: 99 } });
  }
  const prepare = () => rmSync(join(home, ".cache"), { recursive: true, force: true });
  return { ...brimful("sessions", "--json"), env: { CODEX_HOME: codexHome }, prepare };
}

function findingsOfReads(home: string, reads: number): Command {
  const file = join(home, `reads-${reads}.jsonl`);
  const session = new ClaudeBuilder().user("Watch the log.");
  for (let number = 0; number < reads; number++) {
    const call = { id: `read-${number}`, name: "Read", input: { file_path: "/shop/build.log" } };
    session
      .assistant({ input: 20_000 + number * 60, output: 30, calls: [call] })
      .result(call.id, `1\t${number}`);
  }
  writeFileSync(file, session.text());
  return brimful("context", "findings", "--session", file);
}

export function measureGrowth(home: string): Result[] {
  const forks = race({ few: listingOfForks(home, 1000), many: listingOfForks(home, 5000) }, home, 3);
  const reads = race({ few: findingsOfReads(home, 1000), many: findingsOfReads(home, 4000) }, home, 7);
  return [
    compared("sessions --json with no index, 5,000 Codex forks", forks.many, ["1,000", forks.few], 5),
    compared("context findings, one file read 4,000 times", reads.many, ["1,000", reads.few], 4),
  ];
}
