// What the game has printed since it last started.

import { element } from "../../ui/dom";

const MAX_LENGTH = 20_000;
const HINT = "What the game prints with debug::println! or trace appears here.";

export class Output {
  #text = new Text();
  readonly element = element("pre", { class: "output", "data-hint": HINT });

  print(text: string): void {
    const { scrollTop, scrollHeight, clientHeight } = this.element;
    const isFollowing = scrollHeight - scrollTop - clientHeight < 8;
    this.#text.appendData(text);
    this.#text.deleteData(0, Math.max(0, this.#text.length - MAX_LENGTH));
    if (!this.#text.parentNode) this.element.append(this.#text);
    if (isFollowing) this.follow();
  }

  /** Scrolls to the end. */
  follow(): void {
    this.element.scrollTop = this.element.scrollHeight;
  }

  clear(): void {
    this.#text.data = "";
    this.#text.remove();
  }
}
