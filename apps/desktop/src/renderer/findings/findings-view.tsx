import { counted, formatShare, formatTokens, sumOf } from "@brimful/core";
import type { FindingsView as View } from "@brimful/core/commands";
import { formatCost, LIST_PRICE_NOTE } from "@brimful/core/footer";
import type { Finding, FindingKind, FindingPart } from "@brimful/protocol";
import { CircleCheck, Scissors } from "lucide-react";
import { ViewTitle } from "../context/view-title.tsx";
import type { Target } from "../navigation/go-to.ts";
import { FirstFew } from "../theme/first-few.tsx";
import { LinkLine } from "../theme/item-line.tsx";
import { Placeholder } from "../theme/message.tsx";
import { Scroller } from "../theme/scroller.tsx";
import "./findings.css";

export const formatListPrice = (amount: number) =>
  formatCost({ amount, isListPrice: true, isAtLeast: false });

function targetOf(kind: FindingKind, { label, items: [item], cacheBreak }: FindingPart): Target {
  if (cacheBreak) return { request: cacheBreak.request };
  if (kind === "large-rules") return { command: `memory ${label}` };
  if (kind === "unused-mcp") return { command: "tools", query: `MCP ${label}` };
  return kind === "unused-skills" || item === undefined
    ? { command: "all", query: `skills ${label}` }
    : { item };
}

function FindingCard({ sessionId, finding }: { sessionId: string; finding: Finding }) {
  const { kind, title, tokens, cost, parts, remedy } = finding;
  const figure =
    tokens > 0 ? `~${formatTokens(tokens)}` : cost ? `${formatListPrice(cost)} ${LIST_PRICE_NOTE}` : "";
  return (
    <article className="card" aria-label={title}>
      <div className="card-title">
        <h3>{title}</h3>
        <strong className="figure warning">{figure}</strong>
      </div>
      <FirstFew of={parts} count={5}>
        {(shown) =>
          shown.map((part) => {
            const { label, excerpt, note, items, cacheBreak } = part;
            return (
              <LinkLine
                key={`${excerpt ?? label} ${items[0]}`}
                sessionId={sessionId}
                target={targetOf(kind, part)}
                text={excerpt ?? label}
                isCode={!cacheBreak}
                note={cacheBreak?.cost ? `${note} · ${formatListPrice(cacheBreak.cost)}` : note}
                figure={cacheBreak ? formatTokens(cacheBreak.repaidTokens) : `~${formatTokens(part.tokens)}`}
              />
            );
          })
        }
      </FirstFew>
      <p className="remedy">
        <Scissors size={13} role="img" aria-label="Remedy" aria-hidden={false} />
        <span>
          {remedy.split("`").map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}
        </span>
      </p>
    </article>
  );
}

export function FindingsView({ sessionId, view }: { sessionId: string; view: View }) {
  const { findings, usedTokens } = view.data;
  if (findings.length === 0) {
    return (
      <Placeholder icon={CircleCheck} title="No findings">
        <p>Nothing here is worth cutting.</p>
      </Placeholder>
    );
  }
  const tokens = sumOf(findings, (finding) => finding.tokens);
  const gain = `~${formatTokens(tokens)} of ${formatTokens(usedTokens)} tokens (${formatShare(tokens, usedTokens)}) could be won back`;
  return (
    <Scroller label="Findings">
      <ViewTitle
        title={counted(findings.length, "finding")}
        facts={[tokens > 0 ? gain : "no room to win back"]}
      />
      {findings.map((finding) => (
        <FindingCard key={finding.kind} sessionId={sessionId} finding={finding} />
      ))}
    </Scroller>
  );
}
