// Short messages of the page's own, over the foot of the picture.

import { element } from "./dom";

const FLASH_MILLISECONDS = 8000;

export class Notes {
  readonly element = element("div", { class: "x4k-notes", role: "status" });
  #shown = new Map<string, HTMLElement>();

  /** Shows a note for as long as something holds. */
  set(text: string, isShown: boolean): void {
    if (isShown === this.#shown.has(text)) return;
    if (isShown) {
      this.#shown.set(text, this.element.appendChild(element("p", {}, text)));
    } else {
      this.#shown.get(text)?.remove();
      this.#shown.delete(text);
    }
  }

  flash(text: string): void {
    this.set(text, true);
    setTimeout(() => this.set(text, false), FLASH_MILLISECONDS);
  }
}
