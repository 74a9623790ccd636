// The pad on a touch screen. What is held is worked out afresh from all the fingers at every
// event, so a lost event cannot leave a button stuck, and a thumb may roll from one to the next.

import { type InputSink, PAD } from "../protocol";
import { element } from "../ui/dom";
import "./touch-pad.css";

type Name = keyof typeof PAD;

/** In radii of the cross. */
const DEAD_ZONE = 0.2;
/** A direction counts within 60 degrees of it, so the diagonals are the narrower. */
const SPREAD = 0.5;
/** In pixels around a button, where a thumb still presses it. */
const REACH = 14;

function directions(cross: HTMLElement, { clientX, clientY }: Touch): number {
  const { left, top, width } = cross.getBoundingClientRect();
  const radius = width / 2;
  const [x, y] = [clientX - left - radius, clientY - top - radius];
  const distance = Math.hypot(x, y);
  if (distance < DEAD_ZONE * radius) return 0;
  const leaning = (along: number, bit: number): number => (along > SPREAD * distance ? bit : 0);
  return leaning(-y, PAD.up) | leaning(y, PAD.down) | leaning(-x, PAD.left) | leaning(x, PAD.right);
}

function isOn(button: HTMLElement, { clientX: x, clientY: y }: Touch): boolean {
  const { left, right, top, bottom } = button.getBoundingClientRect();
  return x > left - REACH && x < right + REACH && y > top - REACH && y < bottom + REACH;
}

export class TouchPad {
  /** For the left hand and the right. */
  readonly halves: HTMLElement[];
  #keys = new Map<Name, HTMLElement>();
  #cross: HTMLElement;
  #held = 0;
  #send: InputSink;

  constructor(send: InputSink) {
    this.#send = send;
    const key = (name: Name, text = ""): HTMLElement => {
      const made = element("div", { class: "x4k-key", "data-key": name }, text);
      this.#keys.set(name, made);
      return made;
    };
    this.#cross = element(
      "div",
      { class: "x4k-cross" },
      key("up"),
      key("left"),
      key("right"),
      key("down"),
    );
    const buttons = element("div", { class: "x4k-buttons" }, key("b", "B"), key("a", "A"));
    this.halves = [
      element("div", { class: "x4k-pad x4k-left" }, this.#cross, key("select", "Select")),
      element("div", { class: "x4k-pad x4k-right" }, buttons, key("start", "Start")),
    ];
    const follow = (event: TouchEvent): void => {
      // Else the browser would zoom, scroll or select.
      if (event.cancelable) event.preventDefault();
      this.#hold([...event.touches].reduce((held, touch) => held | this.#under(touch), 0));
    };
    for (const half of this.halves) {
      for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"] as const) {
        half.addEventListener(type, follow, { passive: false });
      }
    }
  }

  release(): void {
    this.#hold(0);
  }

  #under(touch: Touch): number {
    // A touch's target is where it began, so a thumb that slips off the cross still steers.
    const origin = touch.target as Node;
    if (this.#cross.contains(origin)) return directions(this.#cross, touch);
    if (!this.halves.some((half) => half.contains(origin))) return 0;
    let held = 0;
    for (const [name, key] of this.#keys) {
      if (!this.#cross.contains(key) && isOn(key, touch)) held |= PAD[name];
    }
    return held;
  }

  #hold(held: number): void {
    for (const [name, key] of this.#keys) {
      const bit = PAD[name];
      if ((held ^ this.#held) & bit) {
        key.classList.toggle("x4k-held", (held & bit) !== 0);
        this.#send({ stick: { port: 0, axis: bit, held: held & bit } });
      }
    }
    this.#held = held;
  }
}
