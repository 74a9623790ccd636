// The pages of docs/, and the tutorial's steps for the editor.

import { readdirSync, readFileSync } from "node:fs";
import type { RendererObject } from "marked";
import type { Step } from "../src/write/panels/tutorial";
import { escaped, listing, render } from "./markdown";
import { inRepository } from "./paths";

export interface Page {
  name: string;
  title: string;
  html: string;
}

function read(path: string): string {
  return readFileSync(inRepository(path), "utf8").replaceAll("\r", "");
}

/** A link into the source has nowhere to go, and is left as its words. */
function links(folder: string, attributes = ""): RendererObject {
  return {
    link({ href, tokens }) {
      const words = this.parser.parseInline(tokens);
      const page = href.replace(/^(?:docs\/)?([a-z][a-z\d-]*)\.md/, `${folder}$1.html`);
      const isKnown = page !== href || /^(#|https:)/.test(href);
      return isKnown ? `<a href="${escaped(page)}"${attributes}>${words}</a>` : words;
    },
  };
}

export function readManual(): Page[] {
  const headings: RendererObject = {
    heading({ text, tokens, depth }) {
      const id = text
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-");
      return `<h${depth} id="${id}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
    },
  };
  const files = readdirSync(inRepository("docs")).filter((file) => file.endsWith(".md"));
  return files.map((file) => {
    const [name, text] = [file.slice(0, -".md".length), read(`docs/${file}`)];
    const title = /^# (.*)/.exec(text)?.[1]?.replaceAll("`", "") ?? name;
    return { name, title, html: render(text, { ...links(""), ...headings }) };
  });
}

/** The README's table of them, which is the part of it that has most links to them. */
export function manualContents(): string {
  const linkCount = (block: string): number => block.split("](docs/").length;
  const [contents] = read("README.md")
    .split("\n\n")
    .sort((a, b) => linkCount(b) - linkCount(a));
  return render(`# The manual\n\n${contents}`, links(""));
}

function stepOf(section: string, number: number): Step {
  const [heading = "", ...body] = section.split("\n");
  const listings: Step["listings"] = [];
  const html = render(body.join("\n"), {
    ...links("manual/", ' target="_blank"'),
    code({ text, lang }) {
      const [, path, code] = /^\/\/ (\S+)\n([\s\S]*)/.exec(text) ?? [];
      if (!path || !code) return listing(text, lang);
      listings.push([path, `${code}\n`]);
      return `<figure class="listing">${listing(code, lang)}</figure>`;
    },
  });
  return { title: number ? heading : "Before you start", html, listings };
}

export function readTutorial(): Step[] {
  return read("docs/tutorial.md")
    .replace(/<!-- desktop -->[\s\S]*?<!-- \/desktop -->/g, "")
    .replace(/<!-- studio\s([\s\S]*?)\s-->/g, "$1")
    .replace(/<!--[\s\S]*?-->/g, "")
    .split(/^##? /m)
    .slice(1)
    .map(stepOf);
}
