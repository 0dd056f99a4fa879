export { type Baseline, buildBreakdown, emptyBaseline } from "./breakdown.ts";
export {
  CHARACTERS_PER_TOKEN,
  estimateJsonTokens,
  estimateSystemPrompt,
  estimateTokens,
  type SystemPrompt,
} from "./estimates.ts";
export { fitHoldings } from "./fit-holdings.ts";
