import type { DrivenState, PermissionRequest } from "@brimful/protocol";
import { focusComposer } from "../composer/drafts.ts";
import { ask } from "../connection/connection-store.ts";
import { BodyText } from "../conversation/body-view.tsx";
import { DiffView } from "../conversation/diff-view.tsx";
import { orReport } from "./driven-store.ts";

/** It never takes the focus, so that a key meant for the composer cannot answer it. */
export function PermissionCard({ driven, request }: { driven: DrivenState; request: PermissionRequest }) {
  const { sessionId, agentName, permissionCount } = driven;
  const { title, body, options } = request;

  function answer(optionId: string) {
    orReport(sessionId, ask("_brimful/permit", { sessionId, requestId: request.id, optionId }));
    focusComposer(sessionId);
  }

  return (
    <section className="driven-card" data-tone="warning" aria-label="Permission request">
      <div className="permission-heading" role="alert">
        <h2>{agentName} asks for permission</h2>
        {permissionCount > 1 && <span className="muted small">{permissionCount - 1} more waiting</span>}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: text that scrolls must be reachable by keyboard */}
      <div className="permission-detail" tabIndex={0}>
        <pre className="permission-title">{title}</pre>
        <DiffView diffs={body.diffs} />
        {body.output && <BodyText body={body.output} />}
        {body.input && body.diffs.length === 0 && <BodyText body={body.input} />}
        {/* A diff can be cut short, and does not show an argument such as `replace_all`. */}
        {body.input && body.diffs.length > 0 && (
          <details className="permission-arguments">
            <summary className="muted small">All arguments</summary>
            <BodyText body={body.input} />
          </details>
        )}
      </div>
      <div className="driven-actions">
        {options.map(({ id, name, kind }) => (
          <button
            key={id}
            type="button"
            className="button"
            data-primary={kind === "allow_once" || undefined}
            // The second half of a double click would answer the next request unread.
            onClick={({ detail }) => detail > 1 || answer(id)}
          >
            {name}
          </button>
        ))}
      </div>
    </section>
  );
}
