import type { AgentProfile } from "../agent/profile.ts";
import type { Block } from "../ledger/events.ts";
import type { Item } from "../ledger/item.ts";
import type { Snapshot } from "../ledger/ledger.ts";

/** What an analysis works from. */
export interface AnalysisSource {
  agent: AgentProfile;
  snapshot: Snapshot;
  blocksOf(items: readonly Item[]): (Block | null)[];
  /** Written as `~` in paths. */
  home: string;
}

export function blockOf(source: Pick<AnalysisSource, "blocksOf">, item: Item): Block | null {
  return source.blocksOf([item])[0] ?? null;
}
