import { fileURLToPath } from "node:url";
import { createHost } from "../host.ts";
import { runAgentProcess } from "./run-agent-process.ts";

runAgentProcess(createHost, fileURLToPath(new URL("renderer", import.meta.url)));
