// The first two gamepads. A browser has no events for their buttons, so they are polled.

import { type InputSink, PAD } from "../protocol";

/** The buttons of the "standard" mapping in order, as the settings spell them. */
const STANDARD = `South East West North LeftTrigger RightTrigger LeftTrigger2 RightTrigger2 Select
  Start LeftThumb RightThumb DPadUp DPadDown DPadLeft DPadRight Mode`.split(/\s+/);
/** Of a pad that the browser does not know, only the face buttons and these can be guessed. */
const GUESSED = [0, 1, 2, 3, 8, 9];
const AXES = [
  [PAD.left, PAD.right],
  [PAD.up, PAD.down],
] as const;
const LEAN = 0.5;

interface Port {
  /** The browser's number for the gamepad. */
  index: number;
  buttons: boolean[];
  sticks: number[];
}

function connected(): Gamepad[] {
  try {
    return navigator.getGamepads().filter((pad) => pad !== null);
  } catch {
    // An iframe may be denied them.
    return [];
  }
}

function nameOf(pad: Gamepad, button: number): string {
  const isKnown = pad.mapping === "standard" || GUESSED.includes(button);
  return (isKnown && STANDARD[button]) || `Button${button}`;
}

export class Gamepads {
  #ports: (Port | undefined)[] = [undefined, undefined];

  poll(send: InputSink): void {
    const pads = connected();
    this.#ports.forEach((state, port) => {
      if (state && !pads.some((pad) => pad.index === state.index)) {
        this.#ports[port] = undefined;
        send({ unplugged: port });
      }
    });
    for (const pad of pads) {
      const own = this.#ports.findIndex((state) => state?.index === pad.index);
      const port = own >= 0 ? own : this.#ports.indexOf(undefined);
      if (port >= 0) this.#follow(pad, port, send);
    }
  }

  #follow(pad: Gamepad, port: number, send: InputSink): void {
    const state = this.#ports[port] ?? { index: pad.index, buttons: [], sticks: [0, 0] };
    this.#ports[port] = state;
    pad.buttons.forEach(({ pressed: down }, button) => {
      if (down !== (state.buttons[button] ?? false)) {
        send({ button: { port, name: nameOf(pad, button), down } });
      }
      state.buttons[button] = down;
    });
    AXES.forEach(([less, more], axis) => {
      const lean = pad.axes[axis] ?? 0;
      const held = (lean < -LEAN ? less : 0) | (lean > LEAN ? more : 0);
      if (held !== state.sticks[axis]) send({ stick: { port, axis: less | more, held } });
      state.sticks[axis] = held;
    });
  }
}
