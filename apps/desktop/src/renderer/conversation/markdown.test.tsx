import { renderToStaticMarkup } from "react-dom/server";
import { expect, it } from "vitest";
import { Markdown } from "./markdown.tsx";

const render = (text: string) => renderToStaticMarkup(<Markdown text={text} />);

it("shows HTML as text", () => {
  expect(render("a <b onclick=x>c</b>")).toContain("a &lt;b onclick=x&gt;c&lt;/b&gt;");
});

it("names an image without loading it", () => {
  const html = render("![a chart](https://example.com/chart.png)");
  expect(html).toContain("[image: a chart]");
  expect(html).not.toContain("example.com");
});

it("opens web links outside", () => {
  expect(render("[docs](https://example.com)")).toMatch(
    /<a href="https:\/\/example.com"[^>]* target="_blank"/,
  );
});

it.each(["javascript:alert(1)", "file:///notes.txt", "mailto:a@example.com", "//example.com", "src/app.ts"])(
  "makes no link of %s",
  (address) => {
    expect(render(`[here](${address})`)).toContain("<p>here</p>");
  },
);
