import { existsSync, readdirSync, statSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { findSession, readSession } from "@brimful/sessions";
import { previewTrim } from "@brimful/sessions/trim";
import { MB } from "./inputs.ts";
import { brimful, race } from "./race.ts";
import { compared, type Result } from "./results.ts";

/** Public transcripts. They lie beside the checkout, and are no part of it. */
const FOLDER = fileURLToPath(new URL("../../../../shared/transcripts/", import.meta.url));

const LONG_SESSION = 80_000;

function realFiles(): string[] {
  const names = existsSync(FOLDER) ? readdirSync(FOLDER, { recursive: true, encoding: "utf8" }) : [];
  return names
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => FOLDER + name)
    .sort();
}

async function savings(home: string): Promise<Result[]> {
  const scope = { env: { HOME: home }, cwd: home };
  const shares: number[] = [];
  for (const session of realFiles()) {
    const reading = await readSession({ session, ...scope });
    if (reading.digest.usedTokens <= LONG_SESSION) continue;
    const plan = await previewTrim(await findSession({ session, ...scope }), reading, scope);
    shares.push(100 * (1 - plan.afterTokens / plan.beforeTokens));
  }
  if (shares.length === 0) return [];
  shares.sort((a, b) => a - b);
  const middle = (shares.length - 1) / 2;
  const at = (index: number) => shares.at(index) ?? Number.NaN;
  const median = (at(Math.floor(middle)) + at(Math.ceil(middle))) / 2;
  const figure = `${median.toFixed(1)}%, from ${at(0).toFixed(0)}% to ${at(-1).toFixed(0)}%`;
  return [
    {
      work: `median saving, ${shares.length} real sessions over 80K`,
      figure,
      target: "50%",
      isMet: median >= 50,
    },
  ];
}

export async function measureTrim(home: string): Promise<Result[]> {
  const megabytesOf = (file: string) => statSync(file).size / MB;
  const files = realFiles().filter((file) => Math.round(megabytesOf(file)) === 2);
  const times = files.map((file) => {
    const commands = {
      trim: brimful("trim", "--abandoned", "--session", file),
      context: brimful("context", "--session", file),
    };
    const time = race(commands, home, 7);
    const work = `trim, ${basename(file, ".jsonl")}, ${megabytesOf(file).toFixed(1)} MB`;
    return compared(work, time.trim, ["context", time.context], 2);
  });
  return [...(await savings(home)), ...times];
}
