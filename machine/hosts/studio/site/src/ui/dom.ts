// The player's helpers for making elements, and the few more that the site needs.

import { button, element } from "../../../../web/page/src/ui/dom";
import { type IconName, icon } from "./icons";

export { button, download, element, fileStem } from "../../../../web/page/src/ui/dom";

/** An element that the page's HTML has. */
export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as Found;
}

/** A button that shows only its icon. */
export function iconButton(name: IconName, label: string, onClick: () => void): HTMLButtonElement {
  const made = button("tool", onClick, icon(name));
  made.title = label;
  made.setAttribute("aria-label", label);
  return made;
}

/** Only for what the site's build has written, and never for a visitor's text. */
export function builtProse(html: string): HTMLElement {
  const made = element("div", { class: "prose" });
  made.innerHTML = html;
  return made;
}

export function table(headings: string[], rows: (Node | string)[][]): HTMLTableElement {
  const row = (tag: "th" | "td", cells: (Node | string)[]): HTMLElement =>
    element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const body = element("tbody", {}, ...rows.map((cells) => row("td", cells)));
  return element("table", {}, element("thead", {}, row("th", headings)), body);
}

/** A bar of 32 blocks, as on the player's cover. */
export function meter(share: number): HTMLElement {
  const bar = element("span", { class: "meter" });
  bar.style.setProperty("--used", `${100 * share}%`);
  return bar;
}

/** Lets the arrow keys, Home and End move among a group's buttons, so that it is one stop of Tab. */
export function listenToArrows(group: HTMLElement): void {
  group.addEventListener("keydown", (event) => {
    const buttons = [...group.querySelectorAll("button")];
    const at = buttons.indexOf(event.target as HTMLButtonElement);
    const [before, after] = [at - 1, (at + 1) % buttons.length];
    const moves: Record<string, number> = {
      ArrowLeft: before,
      ArrowUp: before,
      ArrowRight: after,
      ArrowDown: after,
      Home: 0,
      End: -1,
    };
    const to = moves[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    buttons.at(to)?.focus();
  });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function sizeInWords(bytes: number): string {
  return bytes < 10_000 ? `${bytes} bytes` : `${Math.round(bytes / 1000)} KB`;
}
