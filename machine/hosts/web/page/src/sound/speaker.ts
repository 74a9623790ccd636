// The page's end of the sound.

import { SAMPLE_RATE, SoundQueue, type SoundReport } from "./queue";

export class Speaker {
  /** Hears from the sound thread, which a browser does not throttle as it does frames and timers. */
  onReport: (report: SoundReport) => void = () => {};
  #context = new AudioContext({ sampleRate: SAMPLE_RATE, latencyHint: "interactive" });
  #push: (samples: Float32Array<ArrayBuffer>) => void = () => {};
  #isWanted = false;

  /** `workletUrl` is the bundle of worklet.ts. */
  constructor(workletUrl: string, signal: AbortSignal) {
    const context = this.#context;
    // A browser may hold sound back until the user acts, and again after a phone call.
    for (const gesture of ["pointerup", "touchend", "keydown"]) {
      addEventListener(gesture, () => this.want(this.#isWanted), { capture: true, signal });
    }
    signal.addEventListener("abort", () => context.close());
    const opening = isSecureContext ? this.#openWorklet(workletUrl) : this.#openScriptProcessor();
    opening
      .then((node) => node.connect(context.destination))
      .catch((error: unknown) => console.warn("x4k: there is no sound:", error));
  }

  async #openWorklet(url: string): Promise<AudioNode> {
    await this.#context.audioWorklet.addModule(url);
    const node = new AudioWorkletNode(this.#context, "x4k", {
      numberOfInputs: 0,
      outputChannelCount: [2],
    });
    node.port.onmessage = (event: MessageEvent<SoundReport>) => this.onReport(event.data);
    this.#push = (samples) => node.port.postMessage(samples, [samples.buffer]);
    return node;
  }

  /** A page served by plain HTTP, as to a phone on the same network, is given no worklets. */
  async #openScriptProcessor(): Promise<AudioNode> {
    const queue = new SoundQueue();
    const node = this.#context.createScriptProcessor(1024, 0, 2);
    node.onaudioprocess = ({ outputBuffer }) => {
      queue.pull(outputBuffer.getChannelData(0), outputBuffer.getChannelData(1));
      this.onReport(queue.report);
    };
    this.#push = (samples) => queue.push(samples);
    return node;
  }

  get needsGesture(): boolean {
    return this.#context.state !== "running" && !navigator.userActivation?.hasBeenActive;
  }

  /** Without it the device is let go. */
  want(isWanted: boolean): void {
    this.#isWanted = isWanted;
    // These fail only once the context is closed.
    (isWanted ? this.#context.resume() : this.#context.suspend()).catch(() => {});
  }

  /** Left and right in turn. They are copied. */
  play(samples: Float32Array<ArrayBuffer>): void {
    if (this.#context.state === "running") this.#push(samples.slice());
  }
}
