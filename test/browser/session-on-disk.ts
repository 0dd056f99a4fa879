import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { ClaudeBuilder } from "@brimful/transcripts/testing";

interface SessionOptions {
  cwd?: string;
  minutesAgo?: number;
  isSubagent?: boolean;
  /** Its own id, or for a subagent its parent's. */
  id?: string;
}

/**
 * Writes a Claude Code session of one turn and 20K tokens where the product will find it. Each method
 * appends to the file, and `input` is the prompt size that its last request reports.
 */
export function writeSession(home: string, prompt: string, options: SessionOptions = {}) {
  const { cwd = join(home, "shop"), minutesAgo = 0, isSubagent = false, id = randomUUID() } = options;
  const startedAt = Date.now() - minutesAgo * 60_000;
  const folder = join(home, ".claude", "projects", cwd.replace(/[^a-z0-9]/gi, "-"));
  const file = join(folder, isSubagent ? join(id, "subagents", "agent-a1.jsonl") : `${id}.jsonl`);
  const builder = new ClaudeBuilder({ id, cwd, startedAt, ...(isSubagent && { agentId: "a1" }) });
  const flush = () => appendFileSync(file, builder.take());
  let lastInput = 0;
  let lastRead = 0;

  function answer(text: string, input: number): void {
    builder.assistant({ text, input, output: 5 });
    lastInput = input;
    lastRead = 0;
    flush();
  }

  const session = {
    id,
    file,
    turn(question: string, text: string, input: number): void {
      builder.user(question);
      answer(text, input);
    },
    run(command: string, output: string, input: number): void {
      const call = { id: randomUUID(), name: "Bash", input: { command } };
      builder.user("Run it.").assistant({ calls: [call], input: lastInput + 15, output: 30 });
      builder.result(call.id, output);
      answer("It ran.", input);
    },
    /** Ends with the tool's output, which no request has carried yet. */
    read(path: string, content: string): void {
      const call = { id: randomUUID(), name: "Read", input: { file_path: path } };
      lastInput += lastRead + 45;
      lastRead = Math.round(content.length / 3);
      builder.assistant({ calls: [call], input: lastInput, output: 30 }).result(call.id, content);
      flush();
    },
    rename(customTitle: string): void {
      builder.raw({ type: "custom-title", customTitle });
      flush();
    },
    /** As Claude Code records its own `/context`. */
    showContext(tokens: string, buffer: string): void {
      const content = `<local-command-stdout>## Context Usage\n**Tokens:** ${tokens}\n| Autocompact buffer | ${buffer} | 11% |`;
      builder.line({ type: "system", subtype: "local_command", content });
      flush();
    },
    compact(summary: string): void {
      builder.compaction(summary);
      flush();
    },
  };

  mkdirSync(dirname(file), { recursive: true });
  session.turn(prompt, "On it.", 20_000);
  utimesSync(file, startedAt / 1000, startedAt / 1000);
  return session;
}
