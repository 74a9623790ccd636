// The SDK's documentation, to browse or to search.

import { type Item, lastName } from "../../language/outline";
import type { Sdk } from "../../language/scope";
import { builtProse, element } from "../../ui/dom";

const MAX_FOUND = 60;

/** As a game would write it. */
function fullName({ name, kind, parent }: Item): string {
  if (kind === "macro") return parent === "x4k_sdk" ? `${name}!` : `${parent}::${name}!`;
  if (kind === "type" || kind === "module") return name;
  return `${parent}${kind === "method" || kind === "field" ? "." : "::"}${name}`;
}

export function describeItem({ signature, html, docs }: Item): HTMLElement {
  const words = html ? builtProse(html) : element("p", { class: "prose" }, docs);
  return element(
    "div",
    { class: "item" },
    element("pre", { class: "signature" }, signature),
    words,
  );
}

function firstSentence({ html = "" }: Item): string {
  const paragraph = builtProse(html).querySelector("p")?.textContent ?? "";
  return paragraph.split(/(?<=\.)\s/)[0] ?? "";
}

export function referencePanel({ items }: Sdk): HTMLElement {
  const isMacro = (item: Item): boolean => item.kind === "macro";
  const isFree = (item: Item): boolean => item.parent === lastName(item.module) && !isMacro(item);
  const membersOf = ({ kind, name }: Item): Item[] => {
    if (kind === "module") return items.filter((item) => isFree(item) && item.parent === name);
    return kind === "type" ? items.filter((item) => !isFree(item) && item.parent === name) : [];
  };
  const entry = (item: Item): HTMLElement => {
    const name = element("code", { class: `is-${item.kind}` }, fullName(item));
    const summary = element("summary", {}, name, element("span", {}, firstSentence(item)));
    const details = element("details", {}, summary);
    const fill = (): void => details.append(describeItem(item), ...membersOf(item).map(entry));
    details.addEventListener("toggle", fill, { once: true });
    return details;
  };
  const find = (query: string): Item[] => {
    const has = (text: string): boolean => text.toLowerCase().includes(query);
    const named = items.filter((item) => has(fullName(item)));
    return [...new Set([...named, ...items.filter((item) => has(item.docs))])].slice(0, MAX_FOUND);
  };
  const roots = items.filter(({ kind, parent }) => kind === "module" && parent === "x4k_sdk");
  const contents = [...roots.filter((it) => membersOf(it).length), ...items.filter(isMacro)];

  const label = "Search the SDK";
  const search = element("input", { type: "search", placeholder: label, "aria-label": label });
  const list = element("div", { class: "entries" });
  const show = (): void => {
    const query = search.value.trim().toLowerCase();
    const entries = (query ? find(query) : contents).map(entry);
    const nothing = element("p", { class: "aside" }, "Nothing in the SDK has those words.");
    list.replaceChildren(...(entries.length ? entries : [nothing]));
  };
  search.addEventListener("input", show);
  show();
  return element("div", { class: "reference" }, search, list);
}
