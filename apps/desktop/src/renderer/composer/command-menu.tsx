import { plainText } from "@brimful/core";
import type { Completion } from "@brimful/core/commands";

interface Props {
  id: string;
  suggestions: Completion[];
  /** -1 for none. */
  activeIndex: number;
  onChoose: (suggestion: Completion) => void;
}

const keepInSight = (option: HTMLElement | null) => void option?.scrollIntoView({ block: "nearest" });

export function CommandMenu({ id, suggestions, activeIndex, onChoose }: Props) {
  return (
    <div
      id={id}
      className="floating command-menu"
      role="listbox"
      aria-label="Commands"
      tabIndex={-1}
      // The focus stays in the text.
      onMouseDown={(event) => event.preventDefault()}
    >
      {suggestions.map((suggestion, index) => (
        // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the text holds the focus and takes the keys
        <div
          key={suggestion.value}
          ref={index === activeIndex ? keepInSight : undefined}
          id={`${id}-${index}`}
          role="option"
          aria-selected={index === activeIndex}
          onClick={() => onChoose(suggestion)}
        >
          <span className="code">{plainText(suggestion.value)}</span>
          <span className="muted truncate">{plainText(suggestion.description)}</span>
        </div>
      ))}
    </div>
  );
}
