// Runs a module off the page's thread. tool.ts is its other half.

import { Instance, Refusal } from "./instance";
import type { Answer, Files } from "./protocol";

export interface Job {
  module: WebAssembly.Module;
  command: unknown;
  files: Files;
}

export type Outcome = { answer: Answer } | { refusal: string } | { crash: string };

/** WebAssembly never gives memory back, so an instance that has grown past this is replaced. */
const MAX_MEMORY_BYTES = 256 << 20;

const TOO_DEEP =
  "some code is nested too deeply for a browser; split it up, or build it on the desktop";

let instance: Instance | undefined;

async function run({ module, command, files }: Job): Promise<Outcome> {
  try {
    if (!instance || instance.memoryBytes > MAX_MEMORY_BYTES)
      instance = await Instance.create(module);
    return { answer: instance.ask(command, files) };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    instance = undefined;
    // Chromium and Firefox name a full stack so. A browser's is far smaller than the desktop's.
    const isTooDeep = error instanceof Error && /call stack|recursion/.test(error.message);
    return isTooDeep ? { refusal: TOO_DEEP } : { crash: String(error) };
  }
}

addEventListener("message", async (event: MessageEvent<Job>) => postMessage(await run(event.data)));
