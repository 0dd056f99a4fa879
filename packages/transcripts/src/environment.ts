import { homedir } from "node:os";
import { resolve } from "node:path";

export type Environment = Readonly<Record<string, string | undefined>>;

/** Where sessions are looked for from. An agent's settings may put them beside the project in `cwd`. */
export interface Scope {
  env: Environment;
  cwd: string;
}

export function homeOf(env: Environment): string {
  return env.HOME || env.USERPROFILE || homedir();
}

export function expandHome(path: string, env: Environment): string {
  return path.replace(/^~(?=$|[\\/])/, () => homeOf(env));
}

/** The folder that a variable names, else the default one under the home directory. */
export function agentFolder(env: Environment, variable: string, fallback: string): string {
  return resolve(expandHome(env[variable] || `~/${fallback}`, env));
}
