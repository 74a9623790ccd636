// A game in the whole window, over the list.

import { MAX_FILE_BYTES, type Player } from "../../../../web/page/src/player";
import { createPlayer } from "../player";
import { byId } from "../ui/dom";
import type { Bytes } from "../wasm/protocol";

export interface Game {
  cartridge: Bytes;
  notices: string;
  /** The address that opens it in the editor. */
  source?: string;
}

export class Theatre {
  #element = byId("theatre");
  #player?: Player;
  /** Of the game that is shown or loading. */
  #life = new AbortController();
  #opener?: HTMLElement;

  constructor() {
    byId("back").addEventListener("click", (event) => {
      event.preventDefault();
      this.#leave();
    });
  }

  async show(coming: Promise<Game>, starts: boolean): Promise<void> {
    this.close();
    const { signal } = this.#life;
    this.#opener = document.activeElement as HTMLElement;
    this.#cover(true);
    try {
      const { cartridge, notices, source } = await coming;
      const player = await createPlayer(byId("screen"), { cartridge, notices });
      if (signal.aborted) return player.close();
      this.#player = player;
      Object.assign(byId("source"), { href: source ?? "", hidden: !source });
      if (starts) player.start();
    } catch (error) {
      if (!signal.aborted) this.#leave();
      throw error;
    }
  }

  async showFile(file: File): Promise<void> {
    if (file.size > MAX_FILE_BYTES) throw new Error("it is over the limit of 32 MiB");
    const cartridge = new Uint8Array(await file.arrayBuffer());
    // So that the browser's Back leads to the list.
    history.pushState(null, "", "#cartridge");
    return this.show(Promise.resolve({ cartridge, notices: "" }), false);
  }

  close(): void {
    this.#life.abort();
    this.#life = new AbortController();
    this.#player?.close();
    this.#player = undefined;
    this.#cover(false);
    this.#opener?.focus({ preventScroll: true });
    this.#opener = undefined;
  }

  #leave(): void {
    history.replaceState(null, "", location.pathname);
    this.close();
  }

  #cover(isCovered: boolean): void {
    this.#element.hidden = !isCovered;
    byId("source").hidden = true;
    for (const id of ["top", "main"]) byId(id).inert = isCovered;
  }
}
