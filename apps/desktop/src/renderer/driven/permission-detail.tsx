import { bodyNote } from "@brimful/core/commands";
import type { Body, PermissionRequest } from "@brimful/protocol";
import { BodyText } from "../conversation/body-view.tsx";
import { DiffHeading, DiffView } from "../conversation/diff-view.tsx";
import { LongMarkdown } from "../conversation/long-markdown.tsx";

function ProposedPlan({ plan }: { plan: Body }) {
  const note = bodyNote(plan);
  return (
    <div className="permission-plan">
      <LongMarkdown text={plan.text ?? ""} />
      {note && <p className="warning small">{note}</p>}
    </div>
  );
}

/** All that a request would allow. */
export function PermissionDetail({ request: { title, body, plan, paths } }: { request: PermissionRequest }) {
  const { diffs, input, output } = body;
  const isRendered = diffs.length > 0 || plan !== null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: text that scrolls must be reachable by keyboard
    <div className="permission-detail" tabIndex={0}>
      <pre className="permission-title">{title}</pre>
      {/* A deletion must not wait below a long diff, out of sight. */}
      {diffs.length > 1 && (
        <ul className="permission-files" aria-label="Files">
          {diffs.map((diff, index) => (
            <li key={index}>
              <DiffHeading diff={diff} />
            </li>
          ))}
        </ul>
      )}
      <DiffView diffs={diffs} />
      {plan && <ProposedPlan plan={plan} />}
      {output && <BodyText body={output} />}
      {input && !isRendered && <BodyText body={input} />}
      {paths.length > 0 && (
        <div className="body">
          <p className="muted small">Paths</p>
          <pre>{paths.join("\n")}</pre>
        </div>
      )}
      {/* A diff can be cut short, and Markdown has parts that it does not draw. */}
      {input && isRendered && (
        <details className="permission-arguments">
          <summary className="muted small">All arguments</summary>
          <BodyText body={input} />
        </details>
      )}
    </div>
  );
}
