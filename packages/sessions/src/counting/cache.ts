import { createHash } from "node:crypto";
import { CountError } from "@brimful/core/counting";

/** A session has about 20 segments. */
const CAPACITY = 1000;

/** Remembers the most recently used answers by their request's hash, and so holds none of the text. */
export function createCache(capacity = CAPACITY) {
  const answers = new Map<string, number | CountError>();

  /** A refusal would only be repeated. Any other failure may pass. */
  function keepRefusal(error: unknown): CountError {
    if (error instanceof CountError && error.isRefusal) return error;
    throw error;
  }

  return async function cached(body: string, ask: () => Promise<number>): Promise<number> {
    const hash = createHash("sha256").update(body).digest("base64");
    const answer = answers.get(hash) ?? (await ask().catch(keepRefusal));
    answers.delete(hash);
    answers.set(hash, answer);
    if (answers.size > capacity) answers.delete(answers.keys().next().value as string);
    if (answer instanceof CountError) throw answer;
    return answer;
  };
}
