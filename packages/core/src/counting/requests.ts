import { isWrittenByModel } from "../ledger/events.ts";
import type { Piece } from "./plan.ts";

export interface Message {
  role: "user" | "assistant";
  content: string;
}

export interface Tool {
  name: string;
  description: string;
  schema: object;
}

/** A count request in no service's format. Its roles alternate, from the user's to the user's. */
export interface CountRequest {
  messages: Message[];
  tools: Tool[];
}

/** Opens every request, since none may be empty. The baseline's count takes it out again. */
const OPENING: Message = { role: "user", content: "." };

function requestOf(parts: readonly Message[], tools: Tool[] = []): CountRequest {
  const messages = [{ ...OPENING }];
  for (const part of parts) {
    const last = messages.at(-1);
    if (last?.role === part.role) last.content += `\n${part.content}`;
    else messages.push(part);
  }
  return { messages: messages.at(-1)?.role === "user" ? messages : [...messages, OPENING], tools };
}

/** Nothing of the user's: request framing and this many empty tools. */
export function baselineRequest(toolCount: number): CountRequest {
  const tools = Array.from({ length: toolCount }, (_, index) => ({
    name: `tool${index}`,
    description: "",
    schema: { type: "object", properties: {} },
  }));
  return requestOf([], tools);
}

export function textRequest(pieces: readonly Piece[], tools: Tool[] = []): CountRequest {
  return requestOf(
    pieces.map(({ text }) => ({ role: "user", content: text })),
    tools,
  );
}

export function conversationRequest(pieces: readonly Piece[]): CountRequest {
  return requestOf(
    pieces.map(({ item, text }) => ({
      role: isWrittenByModel({ ...item, text }) ? "assistant" : "user",
      content: text,
    })),
  );
}

/** Null for what the `tools` field cannot carry, such as a deferred tool's name or a tool with a grammar. */
function toolOf({ text }: Piece): Tool | null {
  try {
    const { name, description, input_schema, inputSchema, parameters } = JSON.parse(text);
    const schema: unknown = input_schema ?? inputSchema ?? parameters;
    if (typeof name !== "string" || typeof schema !== "object" || schema === null) return null;
    return { name, description: typeof description === "string" ? description : "", schema };
  } catch {
    return null;
  }
}

export function toolsRequest(pieces: readonly Piece[]): CountRequest {
  const tools = pieces.map(toolOf);
  return textRequest(
    pieces.filter((_, index) => tools[index] === null),
    tools.filter((tool) => tool !== null),
  );
}
