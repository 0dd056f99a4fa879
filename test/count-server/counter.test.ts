import { buildReport } from "@brimful/core";
import { countingLabel, countingNote } from "@brimful/core/counting";
import { readingOf } from "@brimful/sessions";
import { createCounter, uploadNotice } from "@brimful/sessions/counting";
import { emptyTranscript, estimatedReading, NO_HOME } from "@brimful/sessions/testing";
import { ClaudeBuilder } from "@brimful/transcripts/testing";
import { expect, onTestFinished, vi } from "vitest";
import { test } from "./fixture.ts";
import { COUNT_KEY, type Failure } from "./server.ts";

const session = (model = "claude-opus-4-6") =>
  new ClaudeBuilder({ model })
    .user("Why is the basket empty?")
    .assistant({ input: 20_000, output: 6, text: "The cookie has expired." });

type Options = Parameters<typeof createCounter>[0];

async function report(counter: Options | ReturnType<typeof createCounter>, builder = session()) {
  const { count } = "count" in counter ? counter : createCounter(counter);
  return buildReport(await count(estimatedReading(builder)));
}

/** Stands in for the network, for tests that name a real host. */
function offline() {
  const urls: string[] = [];
  const send: typeof fetch = async (url) => {
    urls.push(String(url));
    throw new TypeError(`No route for ${COUNT_KEY}`);
  };
  return { urls, fetch: send };
}

test.for([
  ["anthropic", "claude-opus-4-6[1m]", "claude-opus-4-6", false],
  ["anthropic", "us.anthropic.claude-sonnet-4-5-20250929-v1:0", "claude-sonnet-4-5-20250929", false],
  ["anthropic", "anthropic/claude-sonnet-4.5", "claude-sonnet-4-5", false],
  ["anthropic", "gpt-5.5", "claude-sonnet-4-6", true],
  ["step", "stepfun/step-3.5-flash:free", "step-3.5-flash", false],
  ["step", "claude-opus-4-6", "step-3.7-flash", true],
] as const)("%s counts %s as %s", async ([service, named, model, isBorrowed], { server }) => {
  const counted = await report({ service, env: server.env }, session(named));
  expect(counted.countingOutcome).toEqual({
    status: "counted",
    service,
    host: server.host,
    model,
    isBorrowed,
  });
  expect(new Set(server.requests.map((request) => request.model))).toEqual(new Set([model]));
  expect(new Set(server.paths)).toEqual(
    new Set([service === "step" ? "/v1/token/count" : "/v1/messages/count_tokens"]),
  );
  expect(countingLabel(counted)).toBe("token-count API");
  expect(countingNote(counted)).toContain(`${server.host} with the tokenizer of ${model}`);
  expect(countingNote(counted)?.includes("borrowed")).toBe(isBorrowed);
});

test.for<[Failure, string]>([
  [{ status: 401 }, "did not accept ANTHROPIC_API_KEY"],
  [{ status: 429 }, "limiting the rate"],
  [{ status: 400 }, "turned a segment down"],
  [{ status: 500 }, "HTTP 500"],
  [{ status: 307, headers: { location: "/v1/messages" } }, "redirect"],
  [{ body: `<p>${COUNT_KEY}</p>` }, "without a count"],
  [{ tokens: -4 }, "without a count"],
  [{ tokens: 20.5 }, "without a count"],
  [{ tokens: 1 }, "impossible count"],
  [{ tokens: 5_000_000 }, "impossible count"],
  ["disconnect", "could not be reached"],
])("%j for one segment discards every count", async ([failure, reason], { server }) => {
  server.fail = ({ messages }) => (messages[0]?.content.includes("cookie") ? failure : null);
  const fallen = await report({ service: "anthropic", env: server.env });
  const { countingOutcome: _, ...rest } = fallen;
  expect(rest).toEqual(buildReport(estimatedReading(session())));
  expect(countingLabel(fallen)).toBe("estimated");
  expect(countingNote(fallen)).toContain(reason);
  expect(JSON.stringify(fallen)).not.toContain(COUNT_KEY);
  expect(server.paths).not.toContain("/v1/messages");
});

test("a service that never answers times out", async ({ server }) => {
  server.fail = () => "hang";
  const fallen = await report({ service: "step", env: server.env, timeoutMs: 20 });
  expect(countingNote(fallen)).toContain("did not answer within");
});

test("a cancelled count resolves to the estimates, and the counter goes on working", async ({ server }) => {
  const cancel = new AbortController();
  server.fail = () => {
    cancel.abort();
    return "hang";
  };
  const counter = createCounter({ service: "step", env: server.env });
  const source = estimatedReading(session());
  expect(countingNote(buildReport(await counter.count(source, cancel.signal)))).toContain("cancelled");
  server.fail = () => null;
  expect((await report(counter)).counting).toBe("token-count-api");
});

test("a key that is not accepted uploads nothing of the session", async ({ server }) => {
  server.fail = () => ({ status: 401 });
  await report({ service: "step", env: server.env });
  expect(server.requests.map(({ messages }) => messages)).toEqual([[{ role: "user", content: "." }]]);
});

test.for([
  [429, "60"],
  [429, "Thu, 15 Jan 2026 09:01:00 GMT"],
  [503, "60"],
] as const)(
  "after HTTP %i with Retry-After %s, no counter sends anything until then",
  async ([status, retryAfter], { server }) => {
    vi.setSystemTime("2026-01-15T09:00:00Z");
    onTestFinished(() => void vi.useRealTimers());
    const tryAgain = () => report(createCounter({ service: "step", env: server.env }));
    server.fail = () => ({ status, headers: { "retry-after": retryAfter } });
    await tryAgain();

    server.fail = () => null;
    vi.setSystemTime("2026-01-15T09:00:59Z");
    expect(countingNote(await tryAgain())).toMatch(/nothing is sent to it before \d\d:\d\d:00/);
    expect(server.requests).toHaveLength(1);

    vi.setSystemTime("2026-01-15T09:01:00Z");
    expect((await tryAgain()).counting).toBe("token-count-api");
  },
);

test("only changed segments are counted again, even by overlapping counts", async ({ server }) => {
  const counter = createCounter({ service: "step", env: server.env });
  const [first, second] = await Promise.all([report(counter), report(counter)]);
  expect(second).toEqual(first);
  expect(server.requests.splice(0)).toHaveLength(4);
  await report(counter, session().user("And the fix?"));
  expect(server.requests.map((request) => JSON.stringify(request).includes("the fix"))).toEqual([true, true]);
});

test("the result is of the moment that it was asked at, though the ledger moves on", async ({ server }) => {
  const builder = session();
  const transcript = emptyTranscript(builder);
  for (const record of builder.records) transcript.read(record);
  const counting = createCounter({ service: "anthropic", env: server.env }).count(
    readingOf(transcript, NO_HOME),
  );
  const known = builder.records.length;
  builder.user("More").assistant({ input: 30_000, output: 1, text: "Yes" });
  for (const record of builder.records.slice(known)) transcript.read(record);
  expect(transcript.snapshot().steps).toHaveLength(2);
  expect(buildReport(await counting)).toEqual(await report({ service: "anthropic", env: server.env }));
});

test.for([
  [() => [null, null], "has changed"],
  [() => JSON.parse("gone"), "could not be read"],
] as const)("bodies that cannot be read again give a reason", async ([blocksOf, reason], { server }) => {
  const source = estimatedReading(session());
  const state = await createCounter({ service: "step", env: server.env }).count({
    ...source,
    blocksOf,
  });
  expect(countingNote(buildReport(state))).toContain(reason);
  expect(server.paths).toEqual([]);
});

test("output that was cut inside a character is still counted", async ({ server }) => {
  const counted = await report({ service: "anthropic", env: server.env }, session().user("😀😀".slice(0, 3)));
  expect(counted.counting).toBe("token-count-api");
  expect(JSON.stringify(server.requests)).toContain("😀\uFFFD");
});

test.for([
  ["step", {}, "https://api.stepfun.com/v1/token/count"],
  ["step", { STEP_BASE_URL: "https://api.stepfun.ai/v1/" }, "https://api.stepfun.ai/v1/token/count"],
  ["anthropic", {}, "https://api.anthropic.com/v1/messages/count_tokens"],
  [
    "anthropic",
    { ANTHROPIC_BASE_URL: "https://example.test/llm" },
    "https://example.test/llm/v1/messages/count_tokens",
  ],
] as const)("%s with %j posts to %s, and says so", async ([service, base, url]) => {
  const { urls, fetch } = offline();
  const env = { ...base, STEP_API_KEY: COUNT_KEY, ANTHROPIC_API_KEY: COUNT_KEY };
  const fallen = await report({ service, env, fetch });
  expect(urls).toEqual([url]);
  expect(uploadNotice(service, env)).toContain(`to ${new URL(url).host}.`);
  expect(fallen.countingOutcome).toMatchObject({ reason: `${new URL(url).host} could not be reached` });
});

test.for([
  [{ STEP_API_KEY: "" }, "STEP_API_KEY is not set"],
  [{ STEP_API_KEY: `${COUNT_KEY}\nmore` }, "STEP_API_KEY holds characters"],
  [{ STEP_BASE_URL: "http://example.test" }, "STEP_BASE_URL must be"],
  [{ STEP_BASE_URL: "http://127.0.0.1.example.test" }, "STEP_BASE_URL must be"],
  [{ STEP_BASE_URL: `https://me:${COUNT_KEY}@example.test` }, "STEP_BASE_URL must be"],
  [{ STEP_BASE_URL: "https://example.test/v1/chat/completions?path=" }, "STEP_BASE_URL must be"],
  [{ STEP_BASE_URL: "example.test" }, "STEP_BASE_URL must be"],
] as const)("%j sends nothing", async ([variables, reason]) => {
  const { urls, fetch } = offline();
  const fallen = await report({ service: "step", env: { STEP_API_KEY: COUNT_KEY, ...variables }, fetch });
  expect(urls).toEqual([]);
  expect(countingNote(fallen)).toContain(reason);
  expect(JSON.stringify(fallen)).not.toContain(COUNT_KEY);
});
