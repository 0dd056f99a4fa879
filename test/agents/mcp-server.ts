// A stdio MCP server. The agents' Node runs this file as it is, by stripping its types.
import { createInterface } from "node:readline";
import { prose } from "./prose.ts";

interface Call {
  id?: number | string;
  method: string;
  params?: { protocolVersion?: string; name?: string };
}

const tools = ["lookup_tree", "list_harvests", "forecast_frost"].map((name) => ({
  name,
  description: prose(`${name} manual`, 16),
  annotations: { readOnlyHint: true },
  inputSchema: {
    type: "object",
    properties: {
      query: { type: "string", description: "What to look for." },
      limit: { type: "number", description: "The most rows to return." },
    },
    required: ["query"],
  },
}));

function resultOf({ method, params }: Call): object | undefined {
  switch (method) {
    case "initialize":
      return {
        protocolVersion: params?.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: "orchard", version: "1.0.0" },
        instructions: prose("orchard server", 8),
      };
    case "ping":
      return {};
    case "tools/list":
      return { tools };
    case "tools/call":
      return { content: [{ type: "text", text: prose(`${params?.name} result`, 30) }] };
    default:
      return undefined;
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const call = JSON.parse(line) as Call;
  if (call.id === undefined) continue;
  const result = resultOf(call);
  const outcome = result ? { result } : { error: { code: -32601, message: "Method not found" } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id: call.id, ...outcome })}\n`);
}
