import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CodexBuilder, PiBuilder } from "@brimful/transcripts/testing";
import { execaSync } from "execa";
import { BRIMFUL } from "../../built.ts";
import { claudeSession, MB, writeHistory, writeSession } from "./inputs.ts";
import { compared, quantile, type Result, sized } from "./results.ts";

/** The fastest session lister that could be installed. */
const RIVAL = "ccusage@20.0.24";

interface Command {
  args: string[];
  program?: string;
  input?: string;
}

const IDLE: Command = { args: ["-e", "0"] };

const floorOf = (file: string): Command => ({
  args: [fileURLToPath(new URL("floor.cjs", import.meta.url)), file],
});

const brimful = (...args: string[]): Command => ({ args: [BRIMFUL, ...args] });
const context = (file: string, ...words: string[]) => brimful("context", ...words, "--session", file);

function run({ program = process.execPath, args, input }: Command, home: string) {
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, { env: { HOME: home }, input, maxBuffer: 1024 * MB });
  if (status !== 0) throw new Error(`${args.join(" ")} failed: ${stderr}`);
  return { time: performance.now() - start, stderr: String(stderr) };
}

/** The median time of each command. They take turns, so that a busy moment slows them alike. */
function race<Name extends string>(commands: Record<Name, Command>, home: string, rounds: number) {
  const entries = Object.entries<Command>(commands);
  const times = Array.from({ length: rounds }, () => entries.map(([, command]) => run(command, home).time));
  const medianOf = (at: number) =>
    quantile(
      times.map((round) => round[at] as number),
      0.5,
    );
  return Object.fromEntries(entries.map(([name], at) => [name, medianOf(at)])) as Record<Name, number>;
}

function peakMebibytes(command: Command, home: string): number {
  const probe = join(home, "peak.cjs");
  writeFileSync(probe, 'process.on("exit", () => console.error(process.resourceUsage().maxRSS));');
  return Number(run({ args: ["-r", probe, ...command.args] }, home).stderr) / 1024;
}

const VIEWS = ["", "all", "tools", "findings", "files", "timeline", "compactions", "--at 100"];

function viewResults(
  file: string,
  size: string,
  baseline: [string, Command],
  home: string,
  rounds: number,
): Result[] {
  const views = Object.fromEntries(
    VIEWS.map((view) => [view, context(file, ...view.split(" ").filter(Boolean))]),
  );
  const times = race<string>({ ...views, baseline: baseline[1] }, home, rounds);
  return VIEWS.map((view) =>
    compared(`${`context ${view}`.trim()}, ${size}`, times[view] as number, [
      baseline[0],
      times.baseline as number,
    ]),
  );
}

export function measureSmallFiles(home: string): Result[] {
  const [claude, codex, pi] = ["claude", "codex", "pi"].map((name) => join(home, `${name}.jsonl`)) as [
    string,
    string,
    string,
  ];
  writeSession(claude, 2 * MB, claudeSession);
  writeSession(codex, 2 * MB, (id) => new CodexBuilder({ id }));
  writeSession(pi, 2 * MB, (id) => new PiBuilder({ id, version: 1 }));
  const dist = join(BRIMFUL, "..");
  const tokenizer = readdirSync(dist)
    .filter((name) => /^o200k.*\.cjs$/.test(name))
    .map((name) => join(dist, name));
  const loading = { args: ["-e", 'require(process.argv[1]).countTokens("a")', ...tokenizer] };
  const json = (file: string) => context(file, "--json");
  const times = race(
    { idle: IDLE, loading, claude: json(claude), codex: json(codex), pi: json(pi) },
    home,
    21,
  );
  const idle: [string, number] = ["node -e 0", times.idle];
  return [
    compared("context --json, 2 MB, Claude Code", times.claude, idle, 4),
    compared("context --json, 2 MB, Pi", times.pi, idle, 4),
    compared(
      "context --json, 2 MB, Codex, less the tokenizer's load",
      times.codex - times.loading + times.idle,
      idle,
      4,
    ),
    compared("the tokenizer's load", times.loading - times.idle, idle),
    ...viewResults(claude, "2 MB", ["node -e 0", IDLE], home, 7),
  ];
}

export function measureLargeFiles(home: string): Result[] {
  const [large, huge] = [join(home, "large.jsonl"), join(home, "huge.jsonl")];
  writeSession(large, 100 * MB, claudeSession);
  const statusline = { ...brimful("statusline"), input: JSON.stringify({ transcript_path: large }) };
  const quick = race({ idle: IDLE, statusline }, home, 21);
  const times = race({ floor: floorOf(large), json: context(large, "--json") }, home, 7);
  const results = [
    compared("statusline, 100 MB", quick.statusline, ["node -e 0", quick.idle], 3),
    compared("context --json, 100 MB", times.json, ["the floor", times.floor], 1.9),
    sized("  its peak memory", peakMebibytes(context(large, "--json"), home), 150),
    ...viewResults(large, "100 MB", ["the floor", floorOf(large)], home, 3),
  ];
  writeSession(huge, 1000 * MB, claudeSession);
  const { json } = race({ json: context(huge, "--json") }, home, 3);
  const memory = peakMebibytes(context(huge, "--json"), home);
  rmSync(huge);
  return [
    ...results,
    compared("context --json, 1 GB", json, ["100 MB", times.json], 10),
    sized("  its peak memory", memory, 400),
  ];
}

/** Its native program, without the Node script that starts it. Null where it cannot be had. */
function installRival(folder: string): Command | null {
  execaSync("npm", ["install", "--prefix", folder, "--ignore-scripts", RIVAL], { reject: false });
  const program = join(
    folder,
    `node_modules/@ccusage/ccusage-${process.platform}-${process.arch}/bin/ccusage`,
  );
  if (!existsSync(program)) return null;
  chmodSync(program, 0o755);
  return { program, args: ["claude", "session", "--json", "--offline"] };
}

export function measureSessionList(home: string): Result[] {
  writeHistory(home, 500, 1.1 * MB);
  const rival = installRival(join(home, "rival"));
  const { ours, other } = race({ ours: brimful("sessions", "--json"), other: rival ?? IDLE }, home, 7);
  const work = "sessions --json, 500 sessions";
  return [
    rival
      ? compared(work, ours, [RIVAL, other], 0.5)
      : compared(`${work} (no ${RIVAL})`, ours, ["node -e 0", other]),
  ];
}
