// Plays a tune or a recording as a game would: through the compiler, on a console of its own.

import { Machine } from "../../../../../web/page/src/machine";
import { Runner } from "../../../../../web/page/src/runner";
import { Speaker } from "../../../../../web/page/src/sound/speaker";
import { loadModule } from "../../load";
import { WORKLET_URL } from "../../player";
import { encode, kindOf, MANIFEST } from "../../project/files";
import { button, element } from "../../ui/dom";
import { icon } from "../../ui/icons";
import { complain } from "../../ui/toast";
import { type Bytes, type Files, fileOf } from "../../wasm/protocol";
import { errands } from "../errands";

const SCOPE = { width: 480, height: 64 };

/** It prints once the sound has ended and its last notes have rung. */
async function cartridgeFor(path: string, files: Files): Promise<Bytes> {
  const program = `#![no_std]
    use x4k_sdk::prelude::*;
    pub fn main() {
        ${kindOf(path) === "tune" ? "music" : "effect"}!(${JSON.stringify(path)}).play();
        while sound::music_is_playing() || sound::effect_is_playing() { frame::present(); }
        frame::wait(40);
        trace(0);
    }`;
  const all = new Map(files)
    .set(MANIFEST, encode('[package]\nname = "listen"'))
    .set("src/lib.rs", encode(program));
  const answer = await errands.ask("build", { strongest: false, debug: false }, all);
  const [problem] = answer.value.problems;
  if (problem) throw new Error(problem.message);
  return fileOf(answer, "cartridge");
}

/** A button and an oscilloscope. */
export class Listener {
  readonly element: HTMLElement;
  #button = button("button primary", () => (this.#playing ? this.stop() : this.#start()));
  #scope = element("canvas", { class: "scope", "aria-hidden": "true" });
  #playing?: AbortController;
  #path: string;
  #files: () => Files;
  #onSound: (isPlaying: boolean) => void;

  constructor(path: string, files: () => Files, onSound: (isPlaying: boolean) => void) {
    this.#path = path;
    this.#files = files;
    this.#onSound = onSound;
    Object.assign(this.#scope, SCOPE);
    this.element = element("div", { class: "listener" }, this.#button, this.#scope);
    this.#show();
  }

  stop(): void {
    this.#playing?.abort();
    this.#playing = undefined;
    this.#show();
  }

  #start(): void {
    this.#playing = new AbortController();
    this.#show();
    const { signal } = this.#playing;
    this.#play(signal).catch((error: unknown) => {
      if (signal.aborted) return;
      this.stop();
      complain("It cannot be played")(error);
    });
  }

  async #play(signal: AbortSignal): Promise<void> {
    // A browser allows sound only at the click.
    const speaker = new Speaker(WORKLET_URL, signal);
    speaker.want(true);
    const cartridge = await cartridgeFor(this.#path, this.#files());
    const machine = await Machine.create(await loadModule("player"));
    signal.throwIfAborted();
    machine.send("insert", cartridge);
    machine.send({ open: { entropy: 0, lacks: [], has_keyboard: false } });
    machine.send("play");
    machine.listener = (message) => {
      // A listener may not give the machine a command, as stopping does.
      if (message.type === "printed") queueMicrotask(() => this.stop());
      if (message.type !== "sound") return;
      speaker.play(machine.samples(message.samples));
      this.#trace(machine.samples(message.samples));
    };
    const runner = new Runner(machine);
    speaker.onReport = () => runner.advance();
    signal.addEventListener("abort", () => runner.pause());
    runner.run();
  }

  #show(): void {
    const isPlaying = this.#playing !== undefined;
    this.#button.replaceChildren(icon(isPlaying ? "stop" : "play"), isPlaying ? "Stop" : "Listen");
    this.#trace(new Float32Array());
    this.#onSound(isPlaying);
  }

  #trace(samples: Float32Array): void {
    const context = this.#scope.getContext("2d");
    if (!context) return;
    const { width, height } = SCOPE;
    context.clearRect(0, 0, width, height);
    context.strokeStyle = getComputedStyle(this.#scope).color;
    context.lineWidth = 2;
    context.beginPath();
    for (let x = 0; x < width; x++) {
      const level = samples[2 * Math.floor((x / width) * (samples.length / 2))] ?? 0;
      context.lineTo(x, height / 2 - level * height);
    }
    context.stroke();
  }
}
