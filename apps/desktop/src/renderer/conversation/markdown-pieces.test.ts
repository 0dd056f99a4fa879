import { expect, it } from "vitest";
import { markdownPieces, PIECE_LENGTH } from "./markdown-pieces.ts";

const long = "word ".repeat(PIECE_LENGTH / 4);

it("cuts between paragraphs, and keeps each cut as the text grows", () => {
  expect(markdownPieces(`${long}\n\nNext`)).toEqual([`${long}\n\n`, "Next"]);
  expect(markdownPieces(`${long}\n\nNext\n\nMore`)).toEqual([`${long}\n\n`, "Next\n\nMore"]);
});

it("cuts neither a code block nor a list item", () => {
  const code = `\`\`\`\`\n${long}\n\n\`\`\`\n\ninside\n\`\`\`\`\n\n`;
  expect(markdownPieces(`${code}After`)).toEqual([code, "After"]);
  expect(markdownPieces(`- ${long}\n\n  still the item`)).toHaveLength(1);
});
