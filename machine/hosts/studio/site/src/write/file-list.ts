// The project's files, by folder.

import { folderOf, inOrder, kindOf, nameOf } from "../project/files";
import { button, element, listenToArrows } from "../ui/dom";
import { icon } from "../ui/icons";

export class FileList {
  readonly element = element("div", { class: "file-list" });
  #onChoice: (path: string) => void;
  #buttons = new Map<string, HTMLButtonElement>();

  constructor(onChoice: (path: string) => void) {
    this.#onChoice = onChoice;
    listenToArrows(this.element);
  }

  show(paths: Iterable<string>, open: string, faulty: Set<string>): void {
    const sorted = inOrder(paths);
    if (sorted.join("\n") !== [...this.#buttons.keys()].join("\n")) this.#fill(sorted);
    for (const [path, entry] of this.#buttons) {
      entry.setAttribute("aria-current", String(path === open));
      entry.tabIndex = path === open ? 0 : -1;
      entry.classList.toggle("bad", faulty.has(path));
    }
  }

  #fill(paths: string[]): void {
    this.#buttons.clear();
    this.element.replaceChildren();
    let folder: string | undefined;
    for (const path of paths) {
      if (folderOf(path) !== folder) {
        folder = folderOf(path);
        this.element.append(folder ? element("h3", {}, folder) : element("hr"));
      }
      const name = element("span", {}, nameOf(path));
      const entry = button("file-entry", () => this.#onChoice(path), icon(kindOf(path)), name);
      entry.title = path;
      this.#buttons.set(path, this.element.appendChild(entry));
    }
  }
}
