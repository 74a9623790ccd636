// The running game, beside the editor.

import type { Player } from "../../../../web/page/src/player";
import type { Label } from "../../../../web/page/src/protocol";
import { createPlayer } from "../player";
import { element } from "../ui/dom";
import { complain } from "../ui/toast";
import type { Bytes } from "../wasm/protocol";

export class Stage {
  readonly element = element("section", { class: "stage", "aria-label": "Game" });
  #waiting = element("p", { class: "waiting" }, "Your game will run here once it is built.");
  #print: (text: string) => void;
  #player?: Player;
  /** A player shows the label that it was made with. */
  #label?: string;
  /** Settles when the last build has been shown. */
  #queue = Promise.resolve();
  #isHeld = false;

  constructor(print: (text: string) => void) {
    this.#print = print;
    this.element.append(this.#waiting);
  }

  get hasFocus(): boolean {
    return this.element.contains(document.activeElement);
  }

  run(cartridge: Bytes, label: Label): void {
    this.#queue = this.#queue
      .then(() => this.#run(cartridge, JSON.stringify(label)))
      .catch(complain("The game cannot run"));
  }

  hold(isHeld: boolean): void {
    this.#isHeld = isHeld;
    this.#player?.hold(isHeld);
  }

  focus(): void {
    this.#player?.focus();
  }

  closeInspector(): void {
    this.#player?.showInspector(false);
  }

  close(): void {
    this.#queue = this.#queue.then(() => this.#player?.close());
  }

  async #run(cartridge: Bytes, label: string): Promise<void> {
    if (this.#player && label === this.#label) return this.#player.takeBuild(cartridge);
    this.#player?.close();
    this.#player = undefined;
    this.#player = await createPlayer(this.element, {
      cartridge,
      notices: "",
      // Apart from the records of the games on the first page.
      storageName: "studio",
      // The pane is small, and whole dots would leave much of it empty.
      settings: '[picture]\nscaling = "fit"\n',
      print: this.#print,
      leavesFocus: true,
      allowsDebug: true,
    });
    this.#label = label;
    this.#waiting.remove();
    this.#player.hold(this.#isHeld);
    this.#player.start();
  }
}
