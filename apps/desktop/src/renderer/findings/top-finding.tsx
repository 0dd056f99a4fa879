import { formatTokens } from "@brimful/core";
import type { FindingsSummary } from "@brimful/core/answers";
import { ChevronRight } from "lucide-react";
import "./findings.css";

interface Props {
  finding: NonNullable<FindingsSummary["top"]>;
  /** Left out where there is no room to show the findings. */
  onOpen: (() => void) | undefined;
}

export function TopFinding({ finding: { title, tokens }, onOpen }: Props) {
  const content = (
    <>
      <span className="truncate">{title}</span>
      {tokens > 0 && <span className="figure">~{formatTokens(tokens)}</span>}
    </>
  );
  return onOpen ? (
    <button type="button" className="top-finding" onClick={onOpen}>
      {content}
      <ChevronRight size={12} />
    </button>
  ) : (
    <p className="top-finding">{content}</p>
  );
}
