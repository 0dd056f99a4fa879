import type { Virtualizer } from "@tanstack/react-virtual";
import { useLayoutEffect } from "react";

/** Opens at the end. The virtualiser stays there as rows come and grow, but not as its own box shrinks. */
export function useStayAtEnd(virtualizer: Virtualizer<HTMLElement, Element>): void {
  useLayoutEffect(() => {
    const scroller = virtualizer.scrollElement;
    if (!scroller) return;
    let wasAtEnd = true;
    const remember = () => {
      wasAtEnd = virtualizer.isAtEnd();
    };
    const observer = new ResizeObserver(() => wasAtEnd && virtualizer.scrollToEnd());
    virtualizer.scrollToEnd();
    observer.observe(scroller);
    scroller.addEventListener("scroll", remember);
    return () => {
      observer.disconnect();
      scroller.removeEventListener("scroll", remember);
    };
  }, [virtualizer]);
}
