import type { IncomingHttpHeaders } from "node:http";
import type { CountService } from "@brimful/protocol";
import * as z from "zod";

/** A request in either service's format. */
export interface CountBody {
  model: string;
  messages: { role: string; content: string }[];
  tools: { name: string; description?: string | undefined; schema: object }[];
}

interface Format {
  service: CountService;
  isAuthorised(headers: IncomingHttpHeaders, key: string): boolean;
  body: z.ZodType<CountBody>;
  answer(tokens: number): object;
}

const name = z.string().regex(/^[a-zA-Z0-9_-]{1,64}$/);
const description = z.string().optional();
const schema = z.looseObject({ type: z.literal("object") });
const content = z.string().refine((text) => text.trim() !== "" && !/\p{Surrogate}/u.test(text));

const messagesOf = (...roles: string[]) => z.array(z.strictObject({ role: z.enum(roles), content })).min(1);

const stepTool = z
  .strictObject({
    type: z.literal("function"),
    function: z.strictObject({ name, description, parameters: schema }),
  })
  .transform(({ function: { parameters, ...tool } }) => ({ ...tool, schema: parameters }));

const anthropicTool = z
  .strictObject({ name, description, input_schema: schema })
  .transform(({ input_schema, ...tool }) => ({ ...tool, schema: input_schema }));

/** By path. Each takes the plain-text part of its documented format, and nothing else. */
export const FORMATS: Record<string, Format> = {
  "/v1/token/count": {
    service: "step",
    isAuthorised: (headers, key) => headers.authorization === `Bearer ${key}`,
    body: z.strictObject({
      model: z.string().startsWith("step-"),
      messages: messagesOf("system", "user", "assistant"),
      tools: z.array(stepTool).default([]),
    }),
    answer: (total_tokens) => ({ data: { total_tokens } }),
  },
  "/v1/messages/count_tokens": {
    service: "anthropic",
    isAuthorised: (headers, key) => headers["x-api-key"] === key && "anthropic-version" in headers,
    body: z.strictObject({
      model: z.string().regex(/^claude-[a-z\d-]+$/),
      messages: messagesOf("user", "assistant"),
      tools: z
        .array(anthropicTool)
        .refine((tools) => new Set(tools.map((tool) => tool.name)).size === tools.length)
        .default([]),
    }),
    answer: (input_tokens) => ({ input_tokens }),
  },
};
