// What shows before the game starts. The click that starts it also lets the browser make sound.

import type { Keys } from "../input/keyboard";
import type { MessageOf, Place } from "../protocol";
import { canvasOf } from "../screen";
import { controlsTable, keyLegend } from "./controls";
import { element } from "./dom";
import { icon } from "./icons";
import "./cover.css";

export type CartridgeFacts = MessageOf<"cartridge">;

export function budgetMeter({ stored, budget }: CartridgeFacts): HTMLElement {
  if (budget === null) return element("p", { class: "x4k-budget" }, "No X68000 ROM is used");
  const bar = element("span", { class: "x4k-meter" });
  bar.style.setProperty("--used", `${(100 * stored) / budget}%`);
  return element("p", { class: "x4k-budget" }, bar, `${stored} of ${budget} bytes of 68000 code`);
}

export class Cover {
  readonly element: HTMLElement;
  readonly playButton = element(
    "button",
    { type: "button", class: "x4k-play" },
    icon("play"),
    "Play",
  );
  #backdrop = element("canvas", { class: "x4k-backdrop", "aria-hidden": "true" });
  #picture = element("canvas", { role: "img", "aria-label": "The title screen" });

  constructor(cartridge: CartridgeFacts, keys: Keys, onStart: () => void) {
    const { title, description, controls } = cartridge.label;
    const poster = element("div", { class: "x4k-poster" }, this.#picture, this.playButton);
    const words = element(
      "div",
      { class: "x4k-words" },
      element("h1", { dir: "auto" }, title),
      element("p", { class: "x4k-description", dir: "auto" }, description),
      controlsTable(controls),
      keyLegend(keys),
      budgetMeter(cartridge),
    );
    const card = element("div", { class: "x4k-card" }, poster, words);
    this.element = element("div", { class: "x4k-cover" }, this.#backdrop, card);
    this.element.addEventListener("click", onStart);
  }

  showPicture(image: ImageData, [, , width, height]: Place): void {
    canvasOf(image, this.#backdrop);
    canvasOf(image, this.#picture).style.setProperty("--aspect", String(width / height));
  }
}
