// Markdown as HTML, with Rust highlighted as it is in the editor.

import { highlightCode } from "@lezer/highlight";
import { parser } from "@lezer/rust";
import { Marked, type RendererObject } from "marked";
import { highlighter, moreRustTags } from "../src/language/highlight";

const rust = parser.configure(moreRustTags);

export function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
}

export function listing(code: string, language = ""): string {
  if (language !== "rust") return `<pre>${escaped(code)}</pre>`;
  let html = "";
  const put = (text: string, classes = ""): void => {
    html += classes ? `<span class="${classes}">${escaped(text)}</span>` : escaped(text);
  };
  highlightCode(code, rust.parse(code), highlighter, put, () => put("\n"));
  return `<pre>${html}</pre>`;
}

export function render(markdown: string, renderer: RendererObject): string {
  return new Marked({ renderer: { code: ({ text, lang }) => listing(text, lang), ...renderer } })
    .parse(markdown, { async: false })
    .replaceAll("<table>", '<div class="scrolls"><table>')
    .replaceAll("</table>", "</table></div>");
}
