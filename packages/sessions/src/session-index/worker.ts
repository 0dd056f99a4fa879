// The entry of a worker thread. It is given one session at a time, and answers with its digest.
import { parentPort } from "node:worker_threads";
import { agentWithId, type Environment, type StoreEntry } from "@brimful/transcripts";
import { updateDigest } from "./update-digest.ts";

export interface WorkerRequest {
  agentId: string;
  entry: StoreEntry;
  env: Environment;
}

parentPort?.on("message", async ({ agentId, entry, env }: WorkerRequest) => {
  const agent = agentWithId(agentId);
  parentPort?.postMessage(agent ? await updateDigest({ ...entry, agent }, env) : null);
});
