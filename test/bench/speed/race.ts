import { spawnSync } from "node:child_process";
import { BRIMFUL } from "../../built.ts";
import { MB } from "./inputs.ts";
import { quantile } from "./results.ts";

export interface Command {
  args: string[];
  program?: string;
  input?: string;
  env?: Record<string, string>;
  /** Runs before each timing. */
  prepare?(): void;
}

export const IDLE: Command = { args: ["-e", "0"] };

export const brimful = (...args: string[]): Command => ({ args: [BRIMFUL, ...args] });

export function run({ program = process.execPath, args, input, env, prepare }: Command, home: string) {
  prepare?.();
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, {
    env: { HOME: home, PATH: process.env.PATH, ...env },
    input,
    maxBuffer: 1024 * MB,
  });
  if (status !== 0) throw new Error(`${args.join(" ")} failed: ${stderr}`);
  return { time: performance.now() - start, stderr: String(stderr) };
}

/** The median time of each command. They take turns, so that a busy moment slows them alike. */
export function race<Name extends string>(commands: Record<Name, Command>, home: string, rounds: number) {
  const entries = Object.entries<Command>(commands);
  const times = Array.from({ length: rounds }, () => entries.map(([, command]) => run(command, home).time));
  const medianOf = (at: number) =>
    quantile(
      times.map((round) => round[at] as number),
      0.5,
    );
  return Object.fromEntries(entries.map(([name], at) => [name, medianOf(at)])) as Record<Name, number>;
}
