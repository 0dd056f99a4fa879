import { sourceOfRecords, Transcript, type TranscriptSource } from "@brimful/transcripts";
import { ClaudeBuilder, type Reply } from "@brimful/transcripts/testing";
import { lines, RULES, SKILLS, SUBAGENTS, SYSTEM_PROMPT, TOOLS } from "./setup.ts";

const source = (count: number, name: string) =>
  lines(count, (n) => `${n}\texport const ${name}${n} = (cart: Cart) => round(cart.lines[${n}].cents);`);

const testLog = (runs: number, failsEvery: number) =>
  lines(runs * 44, (n) =>
    n % (44 * failsEvery) === 0
      ? " FAIL  checkout > applies a coupon before tax\n   expected 4536 to be 4082"
      : ` ok    checkout > case ${(n % 44) + 1} of run ${Math.ceil(n / 44)} (${(n * 7) % 90} ms)`,
  );

const MODEL = "claude-opus-4-6";
const TOTALS = "src/cart/totals.ts";

const ANSWER = `The tax lookup races the coupon update: \`computeTotal\` read the cart before \`applyCoupon\` had saved it.

- It now awaits both before the total is computed.
- The test passes twenty runs in a row.`;

function writeOpening(session: ClaudeBuilder): void {
  const rules = RULES.map(({ path, content }) => `Contents of ${path}:\n\n${content}`).join("\n\n");
  const subagents = { addedTypes: Object.keys(SUBAGENTS), addedLines: Object.values(SUBAGENTS) };
  session
    .title("Fix flaky checkout test")
    .user("The checkout test fails about one run in five. Find out why.")
    .attachment({ type: "instructions", files: RULES }, rules)
    .attachment({ type: "skill_listing", content: SKILLS.join("\n") }, SKILLS.join("\n"))
    .attachment({ type: "agent_listing_delta", ...subagents }, subagents.addedLines.join("\n"))
    .shape(SYSTEM_PROMPT, TOOLS);
}

/** A made-up Claude Code session, for a machine that has none. It goes through the same reader as any. */
export function createSample(): TranscriptSource {
  const session = new ClaudeBuilder({
    id: "sample",
    model: MODEL,
    version: "2.1.341",
    startedAt: Date.now() - 120_000,
  });
  writeOpening(session);

  // No provider saw this session, so its usage is Brimful's own forecast of each request.
  const forecast = new Transcript();
  forecast.ledger.facts.model = MODEL;
  const respond = (reply: Omit<Reply, "input">) => {
    for (const record of session.records.slice(forecast.records)) forecast.read(record);
    const { holdings, steps } = forecast.ledger.snapshot();
    const cached = steps.at(-1)?.response.usage.inputTokens ?? 0;
    session.wait(4000).assistant({ ...reply, input: holdings.total, cached });
  };
  const use = (name: string, input: object, output: string, reply: Omit<Reply, "input"> = {}) => {
    const id = `call-${session.records.length}`;
    respond({ output: 90 + (reply.thinkingTokens ?? 0), ...reply, calls: [{ id, name, input }] });
    session.result(id, output);
  };
  const thought = (thinkingTokens: number) => ({ thinking: "", thinkingTokens });
  const repeat = { command: "npm test -- checkout --repeat 20" };

  const text = "I'll run it repeatedly, then read the code it exercises.";
  use("Bash", repeat, testLog(20, 5), { text, ...thought(1900) });
  use("Read", { file_path: TOTALS }, source(230, "total"));
  use("Read", { file_path: "src/cart/coupons.ts" }, source(310, "coupon"));
  use(
    "mcp__database__query",
    { query: "select * from tax_rates" },
    lines(260, (n) => `${n} | zone-${n} | 0.0${n % 9}5`),
  );
  use("Read", { file_path: TOTALS }, source(230, "total"), thought(9400));
  const edit = {
    file_path: TOTALS,
    old_string: "applyCoupon(cart);",
    new_string: "await applyCoupon(cart);",
  };
  use("Edit", edit, `${TOTALS} was updated.`, { output: 310 });
  use("Bash", repeat, testLog(20, 21));
  respond({ text: ANSWER, output: 64 });
  return sourceOfRecords(session.records);
}
