import { button, element, listenToArrows } from "./dom";

/** A row of tabs. What a choice shows is up to `onChoice`. */
export class Tabs<Name extends string> {
  readonly element: HTMLElement;
  #tabs = new Map<Name, HTMLButtonElement>();
  #onChoice: (name: Name) => void;

  constructor(label: string, titles: Record<Name, string>, onChoice: (name: Name) => void) {
    this.#onChoice = onChoice;
    for (const name of Object.keys(titles) as Name[]) {
      const tab = button("tab", () => this.choose(name), titles[name]);
      tab.setAttribute("role", "tab");
      this.#tabs.set(name, tab);
    }
    const attributes = { class: "tabs", role: "tablist", "aria-label": label };
    this.element = element("div", attributes, ...this.#tabs.values());
    listenToArrows(this.element);
  }

  /** Only moves the highlight. */
  show(chosen: Name): void {
    for (const [name, tab] of this.#tabs) {
      tab.setAttribute("aria-selected", String(name === chosen));
      tab.tabIndex = name === chosen ? 0 : -1;
    }
    this.#tabs.get(chosen)?.classList.remove("unread");
  }

  choose(name: Name): void {
    this.show(name);
    this.#onChoice(name);
  }

  /** Puts a dot on a tab that is not the chosen one. */
  markUnread(name: Name): void {
    const tab = this.#tabs.get(name);
    if (tab?.tabIndex) tab.classList.add("unread");
  }
}
