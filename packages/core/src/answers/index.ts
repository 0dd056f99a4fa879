import type { ContextReport, PageSettings } from "@brimful/protocol";
import type { View } from "../commands/subcommands.ts";
import type { Footer } from "../footer/footer.ts";

/** What a report says of itself, above any of its views. */
export type ReportHeading = Pick<ContextReport, "session" | "counting" | "countingOutcome">;

/** The answers to protocol's `viewRequestSchemas`. A null view means that the file is still loading. */
export interface ViewResults {
  "_brimful/context": { heading: ReportHeading; view: View } | { view: null };
  "_brimful/pwd": { text: string };
  /** The conversation's entry that holds the item. Null where it has none, as for a tool's definition. */
  "_brimful/locate": { index: number | null };
  "_brimful/settings": PageSettings;
  "_brimful/change_settings": PageSettings;
}

/** The params of `FOOTER_METHOD`, which goes out with each usage pair. */
export interface FooterParams {
  sessionId: string;
  footer: Footer;
}
