import type { ContextReport, Finding, PageSettings } from "@brimful/protocol";
import type { View } from "../commands/subcommands.ts";
import type { Receipt } from "../compactions/receipts.ts";
import type { ItemTag } from "../findings/read-tags.ts";
import type { Footer } from "../footer/footer.ts";
import type { TimelinePoint } from "../timeline/timeline.ts";
import type { TimelineChart } from "./timeline-chart.ts";

export type { ItemSummary } from "../report/item-summary.ts";
export * from "./timeline-chart.ts";
export * from "./timeline-layers.ts";

/** What a report says of itself, above any of its views. */
export type ReportHeading = Pick<ContextReport, "session" | "counting" | "countingOutcome">;

/** A long session's receipts are too much to send on every change, so they are asked for one by one. */
export type PageView = View | { kind: "receipts"; count: number };

export interface FindingsGlance {
  top: Pick<Finding, "title" | "tokens"> | null;
  tags: ItemTag[];
}

/** The answers to protocol's `viewRequestSchemas`. A null view means that the file is still loading. */
export interface ViewResults {
  "_brimful/context": { heading: ReportHeading; view: PageView } | { view: null };
  "_brimful/pwd": { text: string };
  /** The conversation's entry that holds the item. Null where it has none, as for a tool's definition. */
  "_brimful/locate": { index: number | null };
  "_brimful/findings": FindingsGlance;
  "_brimful/timeline": TimelineChart;
  "_brimful/request": { point: TimelinePoint | null };
  "_brimful/report_at": ContextReport;
  "_brimful/receipt": { receipt: Receipt | null };
  /** Whole, where a body is cut for display. Those that were not recorded are left out. */
  "_brimful/texts": { texts: string[] };
  "_brimful/settings": PageSettings;
  "_brimful/change_settings": PageSettings;
}

/** The params of `FOOTER_METHOD`, which goes out with each usage pair. */
export interface FooterParams {
  sessionId: string;
  footer: Footer;
}
