// biome-ignore-all lint/suspicious/noArrayIndexKey: diffs and their lines have nothing but their place to go by
import { formatExactTokens } from "@brimful/core";
import type { FileDiff } from "@brimful/protocol";
import { Clipped } from "../theme/clipped.tsx";
import "./diff.css";

export function Changes({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="changes figure small">
      {added > 0 && <ins>+{added}</ins>} {removed > 0 && <del>−{removed}</del>}
    </span>
  );
}

export function DiffView({ diffs }: { diffs: readonly FileDiff[] }) {
  return diffs.map(({ path, added, removed, lines, omitted }, index) => (
    <div key={index} className="body">
      <p className="diff-heading muted small">
        <Clipped text={path} />
        <Changes added={added} removed={removed} />
      </p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: text that scrolls must be reachable by keyboard */}
      <pre className="diff-lines" tabIndex={0}>
        {lines.map((line, number) => (
          <span key={number} data-mark={line[0]}>
            {line === "@" ? "⋯" : `${line[0]} ${line.slice(1)}`}
          </span>
        ))}
      </pre>
      {omitted > 0 && <p className="warning small">{formatExactTokens(omitted)} more lines are not shown.</p>}
    </div>
  ));
}
