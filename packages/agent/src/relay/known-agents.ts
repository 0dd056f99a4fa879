import { AGENTS, type Agent, objectOf, type ProposalReader, statedProposal } from "@brimful/transcripts";

/** By the name that its adapter gives in `initialize`. */
export function knownAgent(name: string | null): Agent | undefined {
  return AGENTS.find(({ adapter }) => adapter?.name.test(name ?? ""));
}

/** How to read the tool calls of the adapter with this name. */
export async function proposalReaderOf(name: string | null): Promise<ProposalReader> {
  return knownAgent(name)?.adapter?.loadProposalReader?.() ?? statedProposal;
}

/** Every adapter is asked, as one that is not known by name may still wrap one that is. */
export function isFromSubagent({ _meta }: { _meta?: unknown }): boolean {
  return _meta !== undefined && AGENTS.some(({ adapter }) => adapter?.isFromSubagent?.(objectOf(_meta)));
}
