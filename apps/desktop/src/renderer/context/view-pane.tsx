import type { View } from "@brimful/core/commands";
import { type ReactNode, useMemo } from "react";
import { showContext } from "../navigation/navigation-store.ts";
import { showItem } from "../navigation/show-item.ts";
import { useContextUsage } from "../usage/use-context-usage.ts";
import { SizeTable } from "./size-table.tsx";
import type { TableRow } from "./table-rows.ts";
import { Help, JsonText, PromptText, PromptToggle, RulesText } from "./text-views.tsx";
import {
  allTable,
  memoryTable,
  promptTable,
  summaryTable,
  toolsTable,
  type ViewTable,
} from "./view-tables.ts";
import { ViewTitle } from "./view-title.tsx";

interface Props {
  sessionId: string;
  view: View;
  query: string;
  onSearch: (query: string) => void;
}

function tableOf(view: View): ViewTable | null {
  switch (view.kind) {
    case "summary":
      return summaryTable(view);
    case "all":
      return allTable(view);
    case "prompt":
      return view.body ? null : promptTable(view);
    case "memory":
      return view.files.some(({ body }) => body) ? null : memoryTable(view);
    case "tools":
      return toolsTable(view);
    default:
      return null;
  }
}

function TableView({ sessionId, view, table, query, onSearch }: Props & { table: ViewTable }) {
  const usage = useContextUsage(sessionId);
  function choose(target: NonNullable<TableRow["target"]>) {
    if ("item" in target) void showItem(sessionId, target.item);
    else if ("command" in target) showContext(target.command);
    else onSearch(target.search);
  }
  return (
    <>
      <div className="view-top">
        <ViewTitle title={table.title} facts={table.facts}>
          {view.kind === "prompt" && <PromptToggle view={view} />}
          {table.rows.length > 0 && (
            <input
              className="search"
              type="search"
              placeholder="Search"
              aria-label="Search the report"
              spellCheck={false}
              value={query}
              onChange={(event) => onSearch(event.target.value)}
            />
          )}
        </ViewTitle>
        {table.note && <p className="view-note muted">{table.note}</p>}
      </div>
      <SizeTable
        key={view.kind}
        label={table.title}
        detailHeading={table.detailHeading}
        rows={table.rows}
        query={query}
        whole={usage?.size || usage?.used || 0}
        onChoose={choose}
      />
    </>
  );
}

/** Draws an answer to `/context`. */
export function ViewPane(props: Props): ReactNode {
  const { view } = props;
  const table = useMemo(() => tableOf(view), [view]);
  if (table) return <TableView {...props} table={table} />;
  switch (view.kind) {
    case "prompt":
      return view.body && <PromptText view={view} body={view.body} />;
    case "memory":
      return <RulesText view={view} />;
    case "json":
      return <JsonText view={view} />;
    case "help":
      return <Help view={view} />;
  }
}
