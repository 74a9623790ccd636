import type { Hotkey, InputSink } from "../protocol";
import type { Status } from "../runner";
import { button, element } from "./dom";
import { type IconName, icon } from "./icons";

export interface ToolbarActions {
  send: InputSink;
  saves(): void;
  keyboard(): void;
  togglePad(): void;
  fullscreen(): void;
  about(): void;
}

function tool(name: IconName, label: string, onClick: () => void): HTMLButtonElement {
  const made = button(`x4k-tool x4k-tool-${name}`, onClick, icon(name));
  made.title = label;
  made.setAttribute("aria-label", label);
  return made;
}

export class Toolbar {
  readonly element: HTMLElement;
  #inspector: HTMLButtonElement;
  #mute: HTMLButtonElement;

  constructor(title: string, actions: ToolbarActions) {
    const hold = (hotkey: Hotkey, down: boolean): void => actions.send({ hotkey: [hotkey, down] });
    const tap = (hotkey: Hotkey) => (): void => {
      hold(hotkey, true);
      hold(hotkey, false);
    };
    const rewind = tool("rewind", "Rewind (hold)", () => {});
    for (const type of ["pointerdown", "pointerup", "pointerleave", "keydown", "keyup", "blur"]) {
      rewind.addEventListener(type, (event) => {
        const isOtherKey = event instanceof KeyboardEvent && ![" ", "Enter"].includes(event.key);
        hold("rewind", type.endsWith("down") && !isOtherKey);
      });
    }
    rewind.addEventListener("contextmenu", (event) => event.preventDefault());
    this.#inspector = tool("inspector", "Inspector", tap("inspector"));
    this.#mute = tool("sound", "Mute", tap("mute"));
    const fullscreen = tool("fullscreen", "Full screen", actions.fullscreen);
    fullscreen.hidden = !document.fullscreenEnabled;
    const group = (...tools: HTMLElement[]): HTMLElement =>
      element("div", { class: "x4k-tools" }, ...tools);
    this.element = element(
      "header",
      { class: "x4k-toolbar" },
      element("span", { class: "x4k-mark" }, "x4k"),
      element("span", { class: "x4k-title", dir: "auto" }, title),
      element("span", { class: "x4k-hint" }, "Click the game to use the keyboard"),
      group(
        tool("menu", "Menu", tap("menu")),
        rewind,
        tool("saves", "Saves", actions.saves),
        tool("keyboard", "Keyboard", actions.keyboard),
        tool("pad", "Touch pad", actions.togglePad),
      ),
      group(
        this.#inspector,
        this.#mute,
        fullscreen,
        tool("about", "Controls and licences", actions.about),
      ),
    );
  }

  show({ inspecting, muted }: Status): void {
    this.#inspector.setAttribute("aria-pressed", String(inspecting));
    this.#mute.setAttribute("aria-pressed", String(muted));
    this.#mute.replaceChildren(icon(muted ? "silence" : "sound"));
  }
}
