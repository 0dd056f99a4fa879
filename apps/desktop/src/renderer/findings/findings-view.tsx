import type { FindingsView as View } from "@brimful/core/commands";
import { describeFindings, describeGain, describePart } from "@brimful/core/findings";
import type { Finding, FindingKind, FindingPart } from "@brimful/protocol";
import { CircleCheck, Scissors } from "lucide-react";
import { ViewTitle } from "../context/view-title.tsx";
import type { Target } from "../navigation/go-to.ts";
import { LinkLine } from "../navigation/item-line.tsx";
import { FirstFew } from "../theme/first-few.tsx";
import { Placeholder } from "../theme/message.tsx";
import { Scroller } from "../theme/scroller.tsx";
import "./findings.css";

function targetOf(kind: FindingKind, { label, items: [item], cacheBreak }: FindingPart): Target {
  if (cacheBreak) return { request: cacheBreak.request };
  if (kind === "large-rules") return { command: `memory ${label}` };
  if (kind === "unused-mcp") return { command: "tools", query: `MCP ${label}` };
  return kind === "unused-skills" || item === undefined
    ? { command: "all", query: `skills ${label}` }
    : { item };
}

function FindingCard({ sessionId, finding }: { sessionId: string; finding: Finding }) {
  const { kind, title, parts, remedy } = finding;
  return (
    <article className="card" aria-label={title}>
      <div className="card-title">
        <h3>{title}</h3>
        <strong className="figure warning">{describeGain(finding)}</strong>
      </div>
      <FirstFew of={parts} count={5}>
        {(shown) =>
          shown.map((part) => (
            <LinkLine
              key={`${part.excerpt ?? part.label} ${part.items[0]}`}
              sessionId={sessionId}
              target={targetOf(kind, part)}
              isCode={!part.cacheBreak}
              {...describePart(part)}
            />
          ))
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
  return (
    <Scroller label="Findings">
      <ViewTitle {...describeFindings(findings, usedTokens)} />
      {findings.map((finding) => (
        <FindingCard key={finding.kind} sessionId={sessionId} finding={finding} />
      ))}
    </Scroller>
  );
}
