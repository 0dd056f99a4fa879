import { truncateToWidth } from "@earendil-works/pi-tui";
import { FooterComponent } from "./footer-component.ts";
import type { Pi } from "./host.ts";

export default function footer(pi: Pi): void {
  pi.on("session_start", (_event, ctx) => {
    if (ctx.mode !== "tui") return;
    ctx.ui.setFooter(
      (tui, theme, data) => new FooterComponent({ pi, ctx, tui, theme, data, truncateToWidth }),
    );
  });
}
