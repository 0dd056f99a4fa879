import type { CountRequest, Tool } from "@brimful/core/counting";
import type { CountService } from "@brimful/protocol";
import * as z from "zod/mini";

export interface Service {
  keyVariable: string;
  urlVariable: string;
  defaultUrl: string;
  /** Below `/v1`. It is the only path that is ever called. */
  path: string;
  headers(key: string): Record<string, string>;
  /** The service's name for one of its own models, whichever gateway's name the session has for it. */
  ownModel(model: string): string | undefined;
  borrowedModel: string;
  toolOf(tool: Tool): object;
  /** Takes the count out of an answer. */
  answer: z.ZodMiniType<number>;
}

const count = z.int().check(z.positive());

export const SERVICES: Record<CountService, Service> = {
  step: {
    keyVariable: "STEP_API_KEY",
    urlVariable: "STEP_BASE_URL",
    defaultUrl: "https://api.stepfun.com/v1",
    path: "token/count",
    headers: (key) => ({ authorization: `Bearer ${key}` }),
    ownModel: (model) => /(?<=^|\/)step-[a-z\d.-]+/.exec(model)?.[0],
    borrowedModel: "step-3.7-flash",
    toolOf: ({ schema, ...tool }) => ({ type: "function", function: { ...tool, parameters: schema } }),
    answer: z.pipe(
      z.object({ data: z.object({ total_tokens: count }) }),
      z.transform(({ data }) => data.total_tokens),
    ),
  },
  anthropic: {
    keyVariable: "ANTHROPIC_API_KEY",
    urlVariable: "ANTHROPIC_BASE_URL",
    defaultUrl: "https://api.anthropic.com",
    path: "messages/count_tokens",
    headers: (key) => ({ "x-api-key": key, "anthropic-version": "2023-06-01" }),
    // Bedrock adds a `-v1` to the name, and OpenRouter writes 4-5 as 4.5.
    ownModel: (model) =>
      /claude-[a-z\d.-]+/
        .exec(model)?.[0]
        .replace(/-v\d+$/, "")
        .replaceAll(".", "-"),
    borrowedModel: "claude-sonnet-4-6",
    toolOf: ({ schema, ...tool }) => ({ ...tool, input_schema: schema }),
    answer: z.pipe(
      z.object({ input_tokens: count }),
      z.transform((answer) => answer.input_tokens),
    ),
  },
};

export function tokenizerFor(service: Service, model: string | null): { model: string; isBorrowed: boolean } {
  const own = model === null ? undefined : service.ownModel(model.toLowerCase());
  return { model: own ?? service.borrowedModel, isBorrowed: own === undefined };
}

/** Half of a surrogate pair, as an agent leaves when it cuts output short. Services reject it as bad JSON. */
const LONE_SURROGATE = /\p{Surrogate}/gu;

export function requestBody(service: Service, model: string, { messages, tools }: CountRequest): string {
  const body = { model, messages, ...(tools.length > 0 && { tools: tools.map(service.toolOf) }) };
  return JSON.stringify(body, (_, value: unknown) =>
    typeof value === "string" ? value.replace(LONE_SURROGATE, "\uFFFD") : value,
  );
}
