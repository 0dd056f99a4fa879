import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import type { CommandLine } from "./launch.ts";

export interface AgentTerminal {
  screen(): string;
  /** The screen with the escape sequences of its colours. */
  paintedScreen(): string;
  /** Keys by tmux's names for them, such as `Escape`. */
  press(...keys: string[]): void;
  type(text: string): Promise<void>;
  /** Types a line and sends it. */
  submit(line: string): Promise<void>;
  resize(columns: number, rows: number): void;
  /** Resolves to the screen once it matches. */
  waitFor(pattern: string | RegExp): Promise<string>;
  /** Closes an overlay of Brimful's. */
  escape(): Promise<void>;
}

const POLLING = { timeout: 30_000, interval: 50 };

/** An agent's own interface, in a tmux server of its own that ends with the test. */
export function startTerminal(
  { command, args, env, cwd }: CommandLine,
  columns = 80,
  rows = 30,
): AgentTerminal {
  const socket = join(env.TMPDIR as string, "tmux");
  const tmux = (...words: (string | number)[]) =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", socket, ...words.map(String)], {
      env,
      encoding: "utf8",
    });
  tmux("new-session", "-d", "-x", columns, "-y", rows, "-c", cwd, command, ...args);
  const pid = Number(tmux("display-message", "-p", "#{pane_pid}"));
  onTestFinished(() => {
    tmux("kill-server");
    // tmux only hangs up on the agent, which would go on writing to the sandbox while that is being removed.
    try {
      process.kill(-pid, "SIGKILL");
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
    }
  });

  const screen = () => tmux("capture-pane", "-p");
  const press = (...keys: string[]) => void tmux("send-keys", ...keys);
  async function waitFor(pattern: string | RegExp) {
    await expect.poll(screen, POLLING).toMatch(pattern);
    return screen();
  }
  async function type(text: string) {
    press("-l", "--", text);
    await waitFor(text.trimEnd());
  }
  return {
    screen,
    paintedScreen: () => tmux("capture-pane", "-p", "-e"),
    press,
    type,
    waitFor,
    resize: (columns, rows) => void tmux("resize-window", "-x", columns, "-y", rows),
    async submit(line) {
      // Pasted, so that no list of completions opens and takes the Enter.
      tmux("set-buffer", "--", line, ";", "paste-buffer", "-p");
      await waitFor(line);
      press("Enter");
    },
    async escape() {
      press("Escape");
      await expect.poll(screen, POLLING).not.toMatch("esc close");
    },
  };
}
