import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryFolder } from "@brimful/sessions/testing";
import type { TranscriptBuilder } from "@brimful/transcripts/testing";
import { execaNode } from "execa";
import { BRIMFUL } from "../built.ts";

/** A home directory of its own, and the built command to run in it. */
export function createHome() {
  const home = temporaryFolder();
  return {
    home,
    /** Writes a transcript below the home directory, last changed so many minutes ago. */
    save(name: string, builder: TranscriptBuilder, minutesAgo = 0): string {
      const path = join(home, name);
      const time = new Date(Date.now() - minutesAgo * 60_000);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, builder.text());
      utimesSync(path, time, time);
      return path;
    },
    async brimful(words: string[], env: Record<string, string> = {}) {
      const options = { env: { HOME: home, ...env }, extendEnv: false, reject: false };
      const { stdout, stderr, exitCode } = await execaNode(BRIMFUL, words, options);
      return { stdout, stderr, exitCode };
    },
  };
}
