import {
  type Family,
  familyOf,
  type Item,
  isStep,
  Ledger,
  type LedgerEvent,
  sumOf,
  type Tokenizer,
  type Weights,
} from "@brimful/core";
import { isRedacted, type Recording } from "./recordings.ts";

/** Smaller steps are mostly framing, and an error on them does not show in a meter. */
const SMALLEST_STEP = 200;

/** Ours, then the usual guesses by characters per token. All are given the provider's output count. */
export const METHODS = ["Brimful", "characters / 4", "characters / 3.5"] as const;
const DIVISORS = [4, 3.5];

export interface Score {
  family: Family | null;
  /** One error for each of `METHODS`, as a share. */
  errors: number[];
}

export interface Scores {
  forecast: Score[];
  split: Score[];
  afterCompaction: Score[];
  /** Its share of the context at the end of the file. */
  unattributed: number;
}

/** One reported request, with what was known of it beforehand. */
interface Request {
  family: Family | null;
  reported: number;
  /** The size of the request before it on its branch. Null for the first, and after a compaction. */
  previous: number | null;
  forecast: number;
  isAfterCompaction: boolean;
  isRedacted: boolean;
  /** The ids and the characters of the items that are new in it. */
  items: number[];
  characters: number;
  /** The response before it, where the provider counted that exactly, and its part of `characters`. */
  output: { tokens: number; characters: number };
  /** The events that report it. */
  usage: Set<LedgerEvent>;
}

interface Counting {
  weights: Weights;
  tokenizer: Tokenizer;
}

function createLedger({ weights, tokenizer }: Counting): Ledger {
  const ledger = new Ledger(weights);
  ledger.tokenizerPolicy.setTokenizer(tokenizer);
  return ledger;
}

const charactersOf = (items: readonly Item[]) => sumOf(items, (item) => item.characters ?? 0);

/** Plays a transcript, and asks for the total just before the record that starts each response. */
function forecastRequests({ records }: Recording, ledger: Ledger): Request[] {
  const requests: Request[] = [];
  const redacted = new Set<number>();
  let pending: Request | null = null;
  records.forEach((events, record) => {
    const response = events.find((event) => event.type === "response");
    if (response) {
      const { holdings, steps, changes, responses, isCompacted } = ledger.snapshot();
      const last = steps.at(-1)?.response;
      const start = changes.findLastIndex((change) => isStep(change, responses));
      const items = changes.slice(start + 1).flatMap((change) => (change.type === "item" ? change.item : []));
      const written = items.filter((item) => item.response !== null && responses[item.response] === last);
      pending = {
        family: familyOf(response.model),
        reported: 0,
        previous: isCompacted ? null : (last?.usage.inputTokens ?? null),
        forecast: holdings.total,
        isAfterCompaction: isCompacted,
        isRedacted: items.some((item) => redacted.has(item.record)),
        items: items.map((item) => item.id),
        characters: charactersOf(items),
        output: last?.usage.isOutputExact
          ? { tokens: last.usage.outputTokens, characters: charactersOf(written) }
          : { tokens: 0, characters: 0 },
        usage: new Set(),
      };
    }
    for (const event of events) {
      ledger.apply(event, record);
      if (isRedacted(event)) redacted.add(record);
      if (event.type !== "usage" || !pending) continue;
      if (pending.usage.size === 0) requests.push(pending);
      pending.usage.add(event);
      pending.reported = event.usage.inputTokens;
    }
  });
  return requests;
}

const growthOf = ({ reported, previous }: Request) => (previous === null ? 0 : reported - previous);
const isScored = (request: Request) => growthOf(request) >= SMALLEST_STEP && !request.isRedacted;

function scoreOf({ family }: Request, truth: number, guesses: number[]): Score {
  return { family, errors: guesses.map((guess) => Math.abs(guess - truth) / truth) };
}

/** Only the first half's output count is known, as the second's is hidden. The rest goes by length. */
function splitByLength(first: Request, second: Request): [number, number] {
  const growth = growthOf(first) + growthOf(second);
  const rest = Math.max(0, growth - first.output.tokens);
  const characters = first.characters - first.output.characters + second.characters;
  const later = (rest * second.characters) / Math.max(1, characters);
  return [growth - later, later];
}

/** Hides every other request's usage, and scores each half of the merged steps against its true growth. */
function scoreSplit({ records }: Recording, requests: readonly Request[], ledger: Ledger): Score[] {
  const hidden = new Set(requests.flatMap((request, index) => (index % 2 === 1 ? [...request.usage] : [])));
  const closing = new Map(requests.map((request, index) => [[...request.usage][0], index]));
  const scores: Score[] = [];
  records.forEach((events, record) => {
    for (const event of events) {
      if (hidden.has(event)) continue;
      ledger.apply(event, record);
      const index = closing.get(event) ?? 0;
      const [first, second] = requests.slice(Math.max(0, index - 1), index + 1);
      if (!first || !second || second.previous !== first.reported) continue;
      if ([first, second].some((half) => growthOf(half) <= 0 || half.isRedacted)) continue;
      const { holdings } = ledger.snapshot();
      for (const half of [first, second].filter(isScored)) {
        const ours = sumOf(
          holdings.filter((item) => half.items.includes(item.id)),
          (holding) => holding.tokens,
        );
        const byLength = splitByLength(first, second)[half === first ? 0 : 1];
        scores.push(scoreOf(half, growthOf(half), [ours, ...DIVISORS.map(() => byLength)]));
      }
    }
  });
  return scores;
}

export function scoreRecording(recording: Recording, counting: Counting): Scores {
  const ledger = createLedger(counting);
  const requests = forecastRequests(recording, ledger);
  const { holdings } = ledger.snapshot();
  return {
    forecast: requests.filter(isScored).map((request) => {
      const { characters, output } = request;
      const guesses = DIVISORS.map((divisor) => output.tokens + (characters - output.characters) / divisor);
      return scoreOf(request, growthOf(request), [request.forecast - (request.previous ?? 0), ...guesses]);
    }),
    split: scoreSplit(recording, requests, createLedger(counting)),
    afterCompaction: requests
      .filter((request) => request.isAfterCompaction)
      .map((request) => scoreOf(request, request.reported, [request.forecast])),
    unattributed: holdings.totals.unattributed / Math.max(1, holdings.total),
  };
}
