import type { Virtualizer } from "@tanstack/react-virtual";
import { useLayoutEffect } from "react";
import { onPromptSent } from "../composer/prompt-sent.ts";

/**
 * Opens at the end, or at the entry that is asked for. The virtualiser stays at the end as rows come and
 * grow, but not as its own box shrinks.
 */
export function useStayAtEnd(
  virtualizer: Virtualizer<HTMLElement, Element>,
  reveal: { index: number } | null,
): void {
  useLayoutEffect(() => {
    const scroller = virtualizer.scrollElement;
    if (!scroller) return;
    let wasAtEnd = reveal === null;
    const remember = () => {
      wasAtEnd = virtualizer.isAtEnd();
    };
    const observer = new ResizeObserver(() => wasAtEnd && virtualizer.scrollToEnd());
    if (reveal) virtualizer.scrollToIndex(reveal.index, { align: "center" });
    else virtualizer.scrollToEnd();
    // What led here has gone with its tab, and the focus with it.
    if (reveal) scroller.focus();
    observer.observe(scroller);
    scroller.addEventListener("scroll", remember);
    const stopListening = onPromptSent(() => virtualizer.scrollToEnd());
    return () => {
      stopListening();
      observer.disconnect();
      scroller.removeEventListener("scroll", remember);
    };
  }, [virtualizer, reveal]);
}
