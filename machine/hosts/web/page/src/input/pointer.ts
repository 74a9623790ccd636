// The mouse, or a finger or pen in its place.

import type { InputSink } from "../protocol";
import type { Screen } from "../screen";

const LEFT = 1;
const RIGHT = 2;
/** In pixels. A touchpad scrolls in many small steps, which are gathered into notches. */
const NOTCH = 40;

export function listenToPointer(screen: Screen, send: InputSink): void {
  const { canvas } = screen;
  let held = 0;
  const follow = (event: PointerEvent): void => {
    if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    const isLost = event.type === "pointercancel";
    if (!isLost) send({ pointer: screen.pixelUnder(event) });
    const buttons = isLost ? 0 : event.buttons;
    for (const button of [LEFT, RIGHT]) {
      if ((buttons ^ held) & button) {
        send({ mouse: { right: button === RIGHT, down: (buttons & button) !== 0 } });
      }
    }
    held = buttons;
  };
  for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const) {
    canvas.addEventListener(type, follow);
  }
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}

/** This takes the wheel from the page, which then does not scroll. */
export function listenToWheel(element: HTMLElement, send: InputSink): void {
  let turned = 0;
  const follow = (event: WheelEvent): void => {
    if (event.ctrlKey) return;
    event.preventDefault();
    turned -= event.deltaY;
    if (Math.abs(turned) < NOTCH) return;
    send({ wheel: Math.sign(turned) });
    turned = 0;
  };
  element.addEventListener("wheel", follow, { passive: false });
}
