// Runs on the browser's sound thread, and is bundled by itself.

import { SoundQueue } from "./queue";

declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: typeof AudioWorkletProcessor): void;

/** A block is 128 samples, so it reports every 8 ms. */
const BLOCKS_A_REPORT = 4;

class Processor extends AudioWorkletProcessor {
  #queue = new SoundQueue();
  #blocks = 0;

  constructor() {
    super();
    this.port.onmessage = (event: MessageEvent<Float32Array>) => this.#queue.push(event.data);
  }

  process(_inputs: Float32Array[][], outputs: [[Float32Array, Float32Array]]): boolean {
    this.#queue.pull(...outputs[0]);
    if (++this.#blocks % BLOCKS_A_REPORT === 0) this.port.postMessage(this.#queue.report);
    return true;
  }
}

registerProcessor("x4k", Processor);
