import { buildReport, pathShortener, withShortPaths } from "@brimful/core";
import type { ViewResults } from "@brimful/core/answers";
import { contextView, displayBody, parseContextCommand } from "@brimful/core/commands";
import type { Body, RequestResults } from "@brimful/protocol";
import { type Environment, homeOf } from "@brimful/transcripts";
import { contextSourceOf } from "../context-source/index.ts";
import { loadListPrices } from "../cost/index.ts";
import { folderOfSession } from "../driven/stored-session.ts";
import { runPwd } from "../folders/index.ts";
import type { Publisher } from "../publishing/publisher.ts";
import { entriesOf } from "../sessions/entries.ts";
import type { OpenSession } from "../sessions/open-session.ts";
import { withKnownEvidence } from "./known-evidence.ts";

export function answerEntries(
  { latest, shown, revision }: Publisher,
  { from, count }: { from: number; count: number },
  env: Environment,
): RequestResults["_brimful/entries"] {
  if (!latest || !shown) return { revision, entries: [] };
  const entries = entriesOf(latest.places.slice(from, from + count), {
    snapshot: latest.state.snapshot,
    source: latest.source,
    shownHoldings: shown.state.snapshot.holdings,
    shorten: pathShortener(latest.state, homeOf(env)),
  });
  return { revision, entries };
}

export function answerBody({ latest }: Publisher, id: number): Body {
  const item = latest?.state.snapshot.items[id];
  return displayBody((item && latest.source.blocksOf([item])[0]?.text) ?? null);
}

export function answerReport({ shown }: Publisher, env: Environment): RequestResults["_brimful/report"] {
  return {
    report: shown && withShortPaths(buildReport(shown.state), pathShortener(shown.state, homeOf(env))),
  };
}

export async function answerContext(
  publisher: Publisher,
  typed: string,
  env: Environment,
): Promise<ViewResults["_brimful/context"]> {
  const command = parseContextCommand(typed);
  const priceOf = command.words.startsWith("findings") ? await loadListPrices() : null;
  if (!publisher.shown) return { view: null };
  const { state, source } = publisher.shown;
  const whole = buildReport(state);
  const { session, counting, countingOutcome } = whole;
  const heading = { session, counting, ...(countingOutcome && { countingOutcome }) };
  if (command.words.startsWith("compactions"))
    return { heading, view: { kind: "receipts", count: session.compactions } };
  // The other views match on whole paths, or share them.
  const report = command.words === "all" ? withShortPaths(whole, pathShortener(state, homeOf(env))) : whole;
  const plain = contextSourceOf(source, state, env, report);
  return {
    heading,
    view: contextView(command, priceOf ? withKnownEvidence(plain, publisher, priceOf, env) : plain),
  };
}

export function answerPwd({ publisher, file }: OpenSession, env: Environment): ViewResults["_brimful/pwd"] {
  if (!publisher.latest) throw new Error("The transcript has not been read yet.");
  const { agent, snapshot } = publisher.latest.state;
  return { text: runPwd(folderOfSession(agent.id, snapshot.facts, env) ?? "not recorded", file).text };
}

export function answerLocate({ latest }: Publisher, id: number): ViewResults["_brimful/locate"] {
  const index =
    latest?.places.findLastIndex(({ item, output }) => item?.id === id || output?.id === id) ?? -1;
  return { index: index < 0 ? null : index };
}
