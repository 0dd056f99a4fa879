import { onTestFinished } from "vitest";
import { startModelServer } from "../model-server/server.ts";
import { createSandbox, type Sandbox } from "./sandbox.ts";

/** A sandbox and a model server that last as long as the current test. */
export async function createStage(replaced?: Sandbox) {
  const sandbox = createSandbox(replaced);
  const server = await startModelServer();
  onTestFinished(async () => {
    await server.close();
    sandbox.remove();
  });
  return { sandbox, server };
}
