import { useMemo } from "react";

const PIECES = /(?:[^\n]+\n?|\n){1,100}/g;

/** Raw text, in pieces that are laid out only when they come into sight. */
export function LongText({ text }: { text: string }) {
  const pieces = useMemo(() => text.match(PIECES) ?? [], [text]);
  return (
    <pre className="long-text">
      {pieces.map((piece, index) => (
        <span key={index}>{piece}</span>
      ))}
    </pre>
  );
}
